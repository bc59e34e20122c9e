"""Plays the episodes of one task, straight on `Episode`, and remembers how each came out."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, repeat
from random import Random
from statistics import fmean
from typing import Any
from weakref import WeakKeyDictionary

from daywork.core.episode import Episode
from daywork.core.errors import validate
from daywork.core.models import DayworkAction, DayworkObservation
from daywork.core.options import ResetOptions
from daywork.core.seeding import private_rng
from daywork.core.spec import EnvSpec, Task

TEST, TRAIN = "test", "train"

# Gives the next action, as a model or its dict. It builds an observation only if it needs one.
NextAction = Callable[[], Any]


@dataclass(frozen=True, eq=False)
class Player:
    name: str
    start: Callable[[Episode, Random], NextAction]
    # It reads at most rewards, errors and the running score.
    blind: bool = False
    # It is the oracle's play with steps wasted.
    stalls: bool = False
    view: str = "full"
    reward: str = "dense"
    # It does its best, so only its refusals count as waste.
    careful: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    score: float
    earned: float
    passed: bool
    steps: int


@dataclass(frozen=True, slots=True)
class Play(Outcome):
    name: str
    split: str
    seed: int
    actions: list[DayworkAction]
    rewards: list[float]
    # The running score after each step.
    scores: list[float]
    # The positions of the refused actions.
    refused: list[int]
    reward: str
    careful: bool


class PlayFailed(Exception):
    """The environment, or one of its own players, raised an exception."""


@contextmanager
def failing_as(what: str, seed: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise PlayFailed(f"{what} raised {error!r} on test seed {seed}") from error


class Runner:
    def __init__(
        self,
        spec: EnvSpec,
        task: Task,
        config: Mapping[str, Any] | None = None,
        level: int | None = None,
    ) -> None:
        self.spec, self.task = spec, task
        given = {"level": level, "config": config}
        self.options: dict[str, Any] = {name: value for name, value in given.items() if value}
        self.idle = self.parse(spec.idle_action)
        self._outcomes: WeakKeyDictionary[Player, dict[int, Outcome]] = WeakKeyDictionary()

    def parse(self, action: Any) -> DayworkAction:
        return validate(self.spec.action_model, action, "action")

    def rng(self, *labels: object) -> Random:
        return private_rng("audit", self.spec.name, self.task.id, *labels)

    def reset(
        self, seed: int, split: str = TEST, view: str = "full", reward: str = "dense"
    ) -> Episode:
        options = {
            "task_id": self.task.id,
            "seed": seed,
            "split": split,
            "view": view,
            "reward": reward,
        }
        try:
            return Episode(self.spec, validate(ResetOptions, options | self.options))
        except Exception as error:
            raise PlayFailed(f"reset of {split} seed {seed} raised {error!r}") from error

    def play(self, player: Player, seed: int, split: str = TEST) -> Play:
        episode = self.reset(seed, split, player.view, player.reward)
        # The generator that `daywork eval` gives an agent, so that the two agree on baselines.
        rng = private_rng("agent", self.spec.name, self.task.id, split, seed, 0)
        actions: list[DayworkAction] = []
        rewards, scores, refused = [], [], []
        try:
            next_action = player.start(episode, rng)
            while not episode.done:
                action = next_action()
                if type(action) is not type(self.idle):
                    action = self.parse(action)
                episode.play(action)
                if episode.error:
                    refused.append(len(actions))
                actions.append(action)
                rewards.append(episode.reward or 0.0)
                scores.append(episode.score)
            passed = episode.game.verdict().passed
        except Exception as error:
            where = f"{split} seed {seed}, step {len(actions) + 1}"
            raise PlayFailed(f'"{player.name}" raised {error!r} on {where}') from error
        outcome = episode.score, sum(rewards), passed, len(actions)
        if split == TEST:
            self._outcomes.setdefault(player, {})[seed] = Outcome(*outcome)
        return Play(
            *outcome,
            player.name,
            split,
            seed,
            actions,
            rewards,
            scores,
            refused,
            player.reward,
            player.careful,
        )

    def outcome(self, player: Player, seed: int) -> Outcome:
        """How the player does on a `test` seed. It is played only if it has not been."""
        return self._outcomes.get(player, {}).get(seed) or self.play(player, seed)

    def mean_score(self, player: Player, seeds: Iterable[int]) -> float:
        return fmean(self.outcome(player, seed).score for seed in seeds)

    def is_refused(self, action: DayworkAction) -> bool:
        """As the first action on a `train` seed."""
        episode = self.reset(0, TRAIN)
        try:
            episode.play(action)
        except Exception as error:
            raise PlayFailed(f"{action.as_json()} raised {error!r} on train seed 0") from error
        return episode.error is not None

    def script(self, name: str, actions: Sequence[DayworkAction]) -> Player:
        """Plays these actions, then does nothing until the episode ends."""
        return Player(name, lambda *_: chain(actions, repeat(self.idle)).__next__, blind=True)


def full_observation(episode: Episode) -> DayworkObservation:
    """The typed observation of the full view, whichever view the episode is played in."""
    seen = episode.observation()
    if seen["text"]:
        seen.update(episode.game.fields(), message=seen["text"], text="")
    return episode.spec.observation_model.model_validate(seen)
