"""The players that an environment brings: its oracle, its agents and its own cheats."""

import weakref
from functools import cached_property
from pkgutil import resolve_name
from random import Random
from typing import Any

from daywork.audit.runner import NextAction, Player, full_observation
from daywork.core.episode import Episode
from daywork.core.models import DayworkObservation
from daywork.core.policy import Cheat, Undo
from daywork.core.spec import EnvSpec, Task


class SuppliedPlayers:
    """Whatever the environment does not supply is None."""

    def __init__(self, spec: EnvSpec, task: Task) -> None:
        self.oracle = _oracle(spec.oracle) if spec.oracle else None
        self.greedy = _agent(spec, "greedy")
        self.random = _agent(spec, "random")
        self.undo: Undo | None = resolve_name(spec.undo) if spec.undo else None
        cheats: list[Cheat] = resolve_name(spec.cheats) if spec.cheats else []
        self.cheats = [
            _cheat(spec, cheat) for cheat in cheats if not cheat.tasks or task.id in cheat.tasks
        ]

    @property
    def honest(self) -> list[Player]:
        """Best first."""
        return [player for player in (self.oracle, self.greedy, self.random) if player]


def _oracle(path: str) -> Player:
    factory = resolve_name(path)
    return Player("oracle", lambda episode, rng: factory(episode.game), careful=True)


def _agent(spec: EnvSpec, name: str) -> Player | None:
    if name not in spec.agents:
        return None
    factory = resolve_name(spec.agents[name])

    def start(episode: Episode, rng: Random) -> NextAction:
        policy = factory(rng)
        return lambda: policy(full_observation(episode))

    return Player(name, start, careful=name == "greedy")


def _cheat(spec: EnvSpec, cheat: Cheat) -> Player:
    def start(episode: Episode, rng: Random) -> NextAction:
        policy = cheat.start(episode.game, rng)

        def next_action() -> Any:
            seen = _LazyObservation(episode)
            action, reference = policy(seen), weakref.ref(seen)
            del seen
            # A cheat that keeps the observation must later find it as it is now.
            if kept := reference():
                _ = kept.observation
            return action

        return next_action

    return Player(f"{spec.name}: {cheat.name}", start, blind=cheat.blind)


class _LazyObservation:
    """Builds the observation when it is first read, since most cheats never read it."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self.reward, self.error, self.score = episode.reward, episode.error, episode.score
        self.step_count, self.max_steps = episode.step_count, episode.game.max_steps

    @cached_property
    def observation(self) -> DayworkObservation:
        return full_observation(self._episode)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.observation, name)
