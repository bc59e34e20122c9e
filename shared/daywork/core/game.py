"""What an environment's rules provide. The rest of the contract is in `episode`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, TypeVar

from daywork.core.task import Task

ActionT = TypeVar("ActionT")

OUTCOME_WEIGHT = 0.5
# Begins each line of a move's `news`, in both views.
NEWS = "News: "


@dataclass(frozen=True, slots=True)
class Setup:
    """All that a game may depend on. `config` and `instance` are validated models."""

    task: Task
    split: str
    seed: int
    rng: Random
    config: Any
    instance: Any = None

    @property
    def task_id(self) -> str:
        return self.task.id


@dataclass(slots=True)
class Move:
    """The effect of one action. `message` is also the text view, so it names all that changed."""

    message: str
    parts: dict[str, float] = field(default_factory=dict)
    shows_board: bool = False
    # Lines on what the player could not have foreseen. Moves queued behind them are held back.
    news: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    # `Task.passes` of the score; the audit checks that.
    passed: bool
    breakdown: dict[str, float]
    summary: str


@dataclass(frozen=True, slots=True)
class Mistake:
    # A few plain words, such as "task missed". Reports count mistakes by it.
    kind: str
    # What was done, and what would have been right.
    sentence: str
    # The ids or titles, as the observation has them, that the web page should mark.
    about: Sequence[str] = ()


class Game(ABC, Generic[ActionT]):
    """One episode's state and rules.

    The server runs `apply` on its event loop, so costly work belongs in the constructor. That runs
    in a thread when `config`, `instance` or `replay` is given, and should otherwise be brief.
    """

    max_steps: int
    score: float = 0.0
    finished: bool = False
    # For a game with a clock of its own; the step limit is noticed without this.
    out_of_time: bool = False
    # When true, the dense reward is the change in `score`, with no table and no outcome.
    pays_score: bool = False

    @abstractmethod
    def rules(self) -> str:
        """The goal and the rules, complete enough to play from."""

    @abstractmethod
    def board(self) -> str:
        """The whole visible state, as compact text."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The observation's own fields as JSON data, read at once, so parts may be reused."""

    @abstractmethod
    def apply(self, action: ActionT) -> Move:
        """Carry out the action and update `score` and `finished`, or raise `Refusal`."""

    @abstractmethod
    def verdict(self) -> Verdict:
        """The grade so far. It can be read in mid-episode, so it must give no answer away."""

    def explain_score(self) -> Iterable[str]:
        """How the score adds up, with its figures. Asked only once the episode is over."""
        return [self.verdict().summary]

    def explain_mistakes(self) -> Iterable[Mistake]:
        """What cost score, the dearest first. Asked only once the episode is over."""
        return ()

    def after_refusal(self) -> str:
        """Let a refused action take time. Returns what happened meanwhile."""
        return ""

    def close(self) -> None:
        """Judge what can only be judged at the end. Called once, before the last `score`."""
        return None

    def outcome(self) -> float:
        """The reward added to the last step."""
        return OUTCOME_WEIGHT * self.score
