"""Each task's settings. Fields are the caller's to change; class variables are the task's own."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from daywork.core.spec import Config
from daywork_scheduling.tasks.scoring import Grading

MAX_EMPLOYEES = 500
MAX_SHIFTS = 2_000
MAX_DAYS = 112
WORKDAYS_A_WEEK = 5

Employees = Annotated[int, Field(ge=1, le=MAX_EMPLOYEES, description="Number of staff")]
Shifts = Annotated[int, Field(ge=1, le=MAX_SHIFTS, description="Number of shifts")]
Days = Annotated[int, Field(ge=1, le=MAX_DAYS, description="Length of the roster, from a Monday")]
Tightness = Annotated[
    float, Field(ge=0, le=1, description="Share of spare skills and free days withheld")
]


class RosterConfig(Config):
    employees: Employees
    shifts: Shifts
    days: Days
    tightness: Tightness

    rules: ClassVar[tuple[str, ...]]
    skills: ClassVar[tuple[str, ...]] = ("cashier", "supervisor", "inventory")
    periods: ClassVar[tuple[str, ...]] = ("morning", "afternoon", "evening")
    starting_conflicts: ClassVar[int] = 0
    grading: ClassVar[Grading] = Grading()

    @model_validator(mode="after")
    def _staff_can_cover_the_shifts(self) -> Self:
        most = self.employees * max(1, self.days * WORKDAYS_A_WEEK // 7)
        if self.shifts > most:
            raise ValueError(
                f"shifts is at most {most} with employees={self.employees} and days={self.days}"
            )
        return self


class EasyConfig(RosterConfig):
    employees: Employees = 5
    shifts: Shifts = 5
    days: Days = 1
    tightness: Tightness = 0.0

    rules = ("H1", "H2")
    periods = ("morning",)


class MediumConfig(RosterConfig):
    employees: Employees = 8
    shifts: Shifts = 30
    days: Days = 7
    tightness: Tightness = 0.8

    rules = ("H1", "H2", "H3", "H4", "S1", "S2")
    # Trial and error fills most of this roster without reading it, so a part must earn little.
    grading = Grading(coverage_power=4)


class _AllRulesConfig(RosterConfig):
    rules = (*MediumConfig.rules, "S3", "S4")
    skills = (*RosterConfig.skills, "customer_service", "technician")


class HardConfig(_AllRulesConfig):
    # The lower bounds leave room for the starting conflicts.
    employees: Annotated[Employees, Field(ge=3)] = 12
    shifts: Annotated[Shifts, Field(ge=3)] = 50
    days: Days = 7
    tightness: Annotated[Tightness, Field(ge=0.1)] = 0.8

    starting_conflicts = 3
    grading = Grading(gated=True)


class DisruptedConfig(_AllRulesConfig):
    employees: Employees = 12
    shifts: Shifts = 50
    days: Days = 7
    tightness: Tightness = 0.5
    sick_calls: int = Field(
        default=0, ge=0, le=6, description="How many come at once; 0 for three disruptions in turn"
    )
    chain: int = Field(
        default=3, ge=1, le=16, description="With sick_calls: the most changes planted for each"
    )
    rotation: int = Field(
        default=2, ge=0, le=3, description="With sick_calls: periods a person works; 0 for mornings"
    )
    uneven_trades: bool = Field(
        default=False, description="With sick_calls: repairs trade shifts of unequal length"
    )
    half_hours: bool = Field(default=False, description="With sick_calls: lengths go by half hours")
    priced: bool = Field(
        default=False, description="With sick_calls: the roster's cost is scored, not its changes"
    )

    @model_validator(mode="after")
    def _staff_have_shifts_to_trade_and_days_to_spare(self) -> Self:
        staff, days, calls = self.employees, self.days, self.sick_calls
        if not calls and (staff < 9 or days < 5):
            # That leaves room for a chain of handovers in each period.
            raise ValueError("without sick_calls, employees is at least 9 and days at least 5")
        if calls and staff < (fewest := max(4 * calls - 3, 4, 9 * (self.rotation == 1))):
            raise ValueError(f"employees is at least {fewest} with these sick_calls and rotation")
        least, most = 3 * staff, staff * days * 3 // 5
        if calls:
            least = calls if self.chain == 1 else 2 * staff
        if not least <= self.shifts <= most:
            raise ValueError(f"shifts is {least} to {most} with employees={staff} and days={days}")
        if calls and self.chain > 1 and self.shifts % staff:
            raise ValueError("with sick_calls and a chain, shifts is a multiple of employees")
        return self
