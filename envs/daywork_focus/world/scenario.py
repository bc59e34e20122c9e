"""All that the seed decides. Nothing an agent does changes it. Minutes count from the reset."""

from dataclasses import dataclass, field
from typing import Literal

Channel = Literal["chat", "mail", "call", "noise", "urge"]
Decision = Literal["defer_event", "respond_to_event"]
Kind = Literal["help", "change", "appointment", "danger", "follow_up"]
Goal = Literal[
    "no app checked",
    "every message right",
    "80% of messages right",
    "load under 0.85",
    "no deadline missed",
]

SESSION_MINUTES = 25

# Each app's temptation.
APPS = {
    "Instagram": 0.9,
    "YouTube": 0.8,
    "Netflix": 0.7,
    "Reddit": 0.6,
    "Discord": 0.5,
    "Twitter": 0.4,
}


@dataclass(frozen=True, slots=True)
class Routine:
    """One task's day, and what a pass takes besides the sessions. Offered tasks have none."""

    day_minutes: int
    sessions: int
    deadlines: int
    goals: tuple[Goal, ...]

    @property
    def work_minutes(self) -> int:
        return self.sessions * SESSION_MINUTES


ROUTINES = {
    "task_1": Routine(60, 1, 2, ("no app checked", "every message right")),
    "task_2": Routine(
        120, 3, 3, ("load under 0.85", "no deadline missed", "80% of messages right")
    ),
    "task_3": Routine(80, 2, 3, ("no app checked", "no deadline missed", "80% of messages right")),
}


@dataclass(frozen=True, slots=True)
class Message:
    channel: Channel
    description: str
    # The rest is hidden from agents. `why` is the fact that decides it.
    kind: Kind
    urgent: bool
    why: str

    @property
    def correct_action(self) -> Decision:
        return "respond_to_event" if self.urgent else "defer_event"


@dataclass(frozen=True, slots=True)
class Event:
    arrives: int
    expires: int
    message: Message


@dataclass(frozen=True, slots=True)
class Terms:
    """What an offered task takes and gives. `group` is its assignment, `strain` is a minute's."""

    group: str = ""
    opens: int = 0
    strain: int = 0
    energy: int = 0
    points: int = 0


NO_TERMS = Terms()


@dataclass(frozen=True, slots=True)
class Mechanisms:
    """The rules that apply to offered tasks, as the settings of these names describe them."""

    load: bool = False
    late_marks: bool = False
    energy: bool = False
    switching: bool = False
    limits: bool = False
    steepness: int = 1


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    minutes: int
    due: int
    terms: Terms = NO_TERMS


@dataclass(frozen=True, slots=True)
class DeadlineMove:
    """A deadline that moves."""

    minute: int
    name: str
    due: int


@dataclass(frozen=True, slots=True)
class Day:
    start: int
    end: int
    # Added to a minute of this day, it gives minutes since midnight.
    clock_offset: int
    assignments: tuple[Assignment, ...]
    move: DeadlineMove | None
    # The minute at which each app opens.
    apps: dict[str, int]
    # By minute of arrival. One expires before the next arrives.
    events: dict[int, Event]
    contacts: tuple[str, ...]
    # How today's policy differs from the usual one, if it does.
    rule: str
    # With offered tasks: the best plan, which is hidden, and the most starts by assignment.
    best: tuple[Assignment, ...] = ()
    limits: dict[str, int] = field(default_factory=dict)

    @property
    def par(self) -> int:
        return sum(task.terms.points for task in self.best)

    @property
    def energy(self) -> int:
        return sum(task.terms.energy for task in self.best)


@dataclass(frozen=True, slots=True)
class Scenario:
    routine: Routine
    # Which messages to answer, as the rules state it.
    policy: str
    days: tuple[Day, ...]
    event_count: int
    mechanisms: Mechanisms


def time_of_day(since_midnight: int) -> str:
    return f"{since_midnight // 60}:{since_midnight % 60:02}"
