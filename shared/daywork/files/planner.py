"""What an environment provides for `daywork solve`, `daywork check` and `--problem`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from daywork.core.errors import ProtocolError
from daywork.files.source import Source

InstanceT = TypeVar("InstanceT", bound=BaseModel)

# Called, from any thread, with the objective of each better plan.
Progress = Callable[[float], None]


class PlannedMove(NamedTuple):
    action: dict[str, Any]
    # For a note, if the episode refuses it.
    words: str


@dataclass
class Report:
    """A plan and its grade."""

    # The plan as a table. Saved in any format, `Source.table` reads it back.
    columns: list[str]
    rows: list[list[Any]]
    # Lower is better.
    objective: float
    # What the objective counts, in a few words.
    measure: str
    # In plain words: each broken hard rule, each broken soft one, and what is not done and why.
    hard: list[str] = field(default_factory=list)
    soft: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    # Whether no better plan exists. Only `solve` sets it.
    optimal: bool | None = None
    # How a repaired plan differs from the one given, in plain words.
    changes: list[str] | None = None
    # The plan again, as people by days, for a workbook to print.
    grid: list[list[Any]] | None = None
    # More fields for the JSON object.
    extra: dict[str, Any] = field(default_factory=dict)

    def findings(self) -> dict[str, list[str]]:
        return {
            "Changes": self.changes or [],
            "Broken hard rules": self.hard,
            "Broken soft rules": self.soft,
            "Left undone": self.left,
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "objective": self.objective,
            "hard_violations": len(self.hard),
            **({} if self.optimal is None else {"optimal": self.optimal}),
            **self.extra,
            "broken_hard_rules": self.hard,
            "broken_soft_rules": self.soft,
            "left": self.left,
            "plan": [dict(zip(self.columns, row, strict=True)) for row in self.rows],
        }


class Planner(ABC, Generic[InstanceT]):
    """`EnvSpec.planner` names a subclass. Faults in a file are raised as `ProtocolError`."""

    # For the message about a file that nobody recognises.
    reads: str

    @abstractmethod
    def recognises(self, source: Source) -> bool:
        """Whether this is meant as one of this environment's problems, faulty or not."""

    @abstractmethod
    def read(self, source: Source) -> InstanceT:
        """The problem, as the model that `EnvSpec.instance` names."""

    @abstractmethod
    def solve(self, instance: InstanceT, seconds: float, progress: Progress, stop: Event) -> Report:
        """The best plan found in that time, counted from this call, or until `stop` is set.

        The search may set `stop` itself, so each call needs a new one.
        """

    @abstractmethod
    def check(self, instance: InstanceT, plan: Source) -> Report: ...

    def moves(self, instance: InstanceT, plan: Source) -> list[PlannedMove]:
        """The actions that carry out a saved plan, for the web page."""
        raise ProtocolError(f"{plan.path}: this environment cannot play a saved plan")

    def played(self, instance: InstanceT, game: Any) -> Report:
        """The plan that an episode on the instance has made so far, for the web page."""
        raise ProtocolError("this environment cannot save an episode's plan")

    def repair(self, instance: InstanceT, plan: Source, seconds: float, stop: Event) -> Report:
        """The plan with the fewest changes that mend it, and none before `plan.today`."""
        raise ProtocolError("--from works only with a dated roster")
