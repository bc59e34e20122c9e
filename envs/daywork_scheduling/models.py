"""The action and the observation."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field

from daywork.core.fields import AnyCase, Name
from daywork.core.models import DayworkAction, DayworkObservation, Verb

# Whole hours stay integers on the wire.
Hours = int | float


class SchedulingAction(DayworkAction):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"action_type": "assign", "employee_id": "emp001", "shift_id": "shf001"},
                {"action_type": "swap", "employee_id": "emp001", "target_employee_id": "emp002"},
                {"action_type": "submit"},
            ]
        }
    )
    verbs: ClassVar[dict[str, Verb]] = {
        "assign": Verb(
            "Give open shifts to employees.", ("employee_id", "shift_id"), many="assignments"
        ),
        "remove": Verb(
            "Take shifts from employees.", ("employee_id", "shift_id"), many="assignments"
        ),
        "swap": Verb(
            "Exchange all shifts of two employees, or hand over only shift_id.",
            ("employee_id", "target_employee_id"),
            ("shift_id",),
            many="swaps",
        ),
        "set_row": Verb(
            "Write or replace employees' whole lines.", ("employee_id", "pattern"), many="rows"
        ),
        "noop": Verb("Show the whole board again."),
        "submit": Verb("Hand in the roster."),
    }

    action_type: Annotated[
        Literal["assign", "remove", "swap", "set_row", "noop", "submit"], AnyCase
    ] = Field(description="What to do")
    employee_id: Name | None = Field(default=None, description="Such as emp001")
    shift_id: Name | None = Field(default=None, description="Such as shf001")
    target_employee_id: Name | None = Field(default=None, description="The other employee")
    pattern: Name | None = Field(default=None, description="A shift's letter or . for each day")


class EmployeeInfo(BaseModel):
    id: str
    name: str
    skills: list[str]
    availability: list[int] = Field(description="One 0 or 1 a day")
    max_hours_per_week: Hours
    assigned_hours: Hours
    preferred_shift: str | None = Field(description="A period")


class ShiftInfo(BaseModel):
    id: str
    day: int = Field(description="0 is Monday")
    period: str
    start_hour: Hours
    duration_hours: Hours
    required_skill: str | None
    demand_level: int = Field(description="The shift's weight in `demand_satisfaction`")
    assigned_employee_id: str | None


class AssignmentInfo(BaseModel):
    employee_id: str
    shift_id: str
    hours: Hours


class Conflict(BaseModel):
    violation_type: str
    severity: Literal["hard", "soft"]
    employee_id: str | None
    shift_id: str | None
    description: str


class Metrics(BaseModel):
    total_shifts: int
    assigned_shifts: int
    coverage_rate: float = Field(description="Share of shifts held with no hard violation")
    hard_violations: int
    soft_violations: int
    fairness_delta: Hours = Field(description="Most hours less fewest")
    fairness_score: float
    demand_satisfaction: float
    preference_satisfaction: float


class RunLimits(BaseModel):
    """In days. A run that touches the first or last day may be under a minimum."""

    min_run: int
    max_run: int
    min_days_off: int


class RotaPerson(BaseModel):
    id: str
    min_hours: int
    max_hours: int
    max_nights: int | None
    max_weekends: int | None
    prices: dict[str, list[int | None]] = Field(
        description="For each type of shift they can work, one a day; null on a day off"
    )


class Rota(BaseModel):
    days: int = Field(description="The first is a Monday")
    shift_hours: dict[str, int] = Field(description="By the letter of each type of shift")
    not_followed_by: dict[str, list[str]] = Field(description="Types barred on the next day")
    runs: RunLimits | None
    cover: dict[str, list[int]] = Field(description="People needed, by type and day")
    people: list[RotaPerson]


class SchedulingObservation(DayworkObservation):
    week_id: str = ""
    employees: list[EmployeeInfo] = Field(default_factory=list)
    shifts: list[ShiftInfo] = Field(default_factory=list)
    assignments: list[AssignmentInfo] = Field(default_factory=list)
    unassigned_shifts: list[str] = Field(default_factory=list)
    conflicts: list[Conflict] = Field(default_factory=list)
    metrics: Metrics | None = None
    disruptions_left: int = Field(default=0, description="Each `submit` brings the next")
    instance: dict[str, Any] | None = Field(
        default=None, description="The caller's own problem, if one is being played"
    )
    objective: int | None = Field(default=None, description="The roster's cost, where it has one")
    prices: dict[str, dict[str, list[int | None]]] = Field(
        default_factory=dict, description="By employee and skill, one a day; null on a day off"
    )
    rota: Rota | None = Field(default=None, description="The problem, on `task_rota`")
    patterns: dict[str, str] = Field(default_factory=dict, description="Its lines so far, by id")
