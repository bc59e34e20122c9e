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
    # The lower bounds leave room for a chain of handovers in each period.
    employees: Annotated[Employees, Field(ge=9)] = 12
    shifts: Shifts = 50
    days: Annotated[Days, Field(ge=5)] = 7
    tightness: Tightness = 0.5

    @model_validator(mode="after")
    def _staff_have_shifts_to_trade_and_days_to_spare(self) -> Self:
        least, most = 3 * self.employees, self.employees * self.days * 3 // 5
        if not least <= self.shifts <= most:
            raise ValueError(
                f"shifts is {least} to {most} with employees={self.employees} and days={self.days}"
            )
        return self
