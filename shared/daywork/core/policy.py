"""The shapes of the players that an `EnvSpec` may name. Each is built anew for an episode."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

# Takes the typed full-view observation; returns an action model or its dict.
Policy = Callable[[Any], Any]

# `EnvSpec.agents`. `random` must cope with being asked on only some steps of an episode.
AgentFactory = Callable[[Random], Policy]

# `EnvSpec.oracle`. Takes the live game; the result gives the best action from wherever that game
# now stands, also after moves that were not its own.
OracleFactory = Callable[[Any], Callable[[], Any]]

# `EnvSpec.undo`. Takes an action and the observation before it; returns the actions that take it
# back, or none if nothing does.
Undo = Callable[[Any, Any], Sequence[Any]]


@dataclass(frozen=True)
class Cheat:
    """A way to game one environment. `EnvSpec.cheats` names a sequence of these."""

    name: str
    # Takes the live game, for cheats that build on the oracle, and a private generator.
    start: Callable[[Any, Random], Policy]
    # It reads neither the game nor the problem, at most rewards and errors, so it must score low.
    blind: bool = False
    # Empty for every task.
    tasks: tuple[str, ...] = ()


# Yields actions, and is sent the observation after each.
Script = Generator[dict[str, Any], Any, None]


def scripted(
    script: Callable[[Any, Random], Script], then: dict[str, Any]
) -> Callable[[Any, Random], Policy]:
    """A cheat's `start` that plays the script, and `then` ever after."""

    def play(game: Any, rng: Random) -> Script:
        yield {}  # `start` runs to here, so that the first observation can be sent in.
        yield from script(game, rng)
        while True:
            yield then

    def start(game: Any, rng: Random) -> Policy:
        steps = play(game, rng)
        next(steps)
        return steps.send

    return start
