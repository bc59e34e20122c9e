"""Rebuilds the roster from observations, so that an agent can ask the rules what is legal."""

from dataclasses import replace

from daywork_scheduling.models import SchedulingObservation
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
)
from daywork_scheduling.world.roster import RULES, Roster
from daywork_scheduling.world.rules import WEEK_RULES
from daywork_scheduling.world.state import EmployeeRow


class ObservedRoster:
    """Follows one episode. It need not see every step."""

    def __init__(self) -> None:
        self._disruptions_left: int | None = None

    def sync(self, observation: SchedulingObservation) -> Roster:
        if observation.disruptions_left != self._disruptions_left:
            self._disruptions_left = observation.disruptions_left
            self._roster = Roster(problem_seen(observation))
            self._rows = {row.employee.id: row for row in self._roster.rows}
            self._shifts = {shift.id: shift for shift in self._roster.shifts}
            self._held: set[tuple[str, str]] = set()
            self._barred: set[tuple[EmployeeRow, Shift]] = set()
        held = {(each.employee_id, each.shift_id) for each in observation.assignments}
        for employee_id, shift_id in sorted(self._held - held):
            self._roster.remove(self._rows[employee_id], self._shifts[shift_id])
            self._barred.clear()
        for employee_id, shift_id in sorted(held - self._held):
            self._roster.assign(self._rows[employee_id], self._shifts[shift_id])
        self._held = held
        return self._roster

    def illegal_assignments(self) -> list[tuple[str, str]]:
        """The employee's and the shift's id for each hard violation."""
        return [(each.who, each.shift.id) for each in self._roster.sorted_violations()]

    def allows(self, row: EmployeeRow, shift: Shift) -> bool:
        """What is illegal stays so until something is removed, so it is not tried again."""
        if (row, shift) in self._barred:
            return False
        if not (legal := self._roster.allows(row, shift)):
            self._barred.add((row, shift))
        return legal


def problem_seen(observation: SchedulingObservation, soft: bool = False) -> RosterProblem:
    """With the hard rules, and with the soft ones if asked."""
    if observation.instance:
        problem = problem_of(RosterInstance.model_validate(observation.instance))
        return replace(
            problem, rules=tuple(rule for rule in problem.rules if soft or RULES[rule].hard)
        )
    employees = tuple(
        Employee(
            index,
            each.id,
            each.name,
            tuple(each.skills),
            tuple(each.availability),
            round(each.max_hours_per_week * HOUR),
            each.preferred_shift,
        )
        for index, each in enumerate(observation.employees)
    )
    shifts = []
    for index, each in enumerate(observation.shifts):
        start = each.day * DAY + round(each.start_hour * HOUR)
        end = start + round(each.duration_hours * HOUR)
        shifts.append(Shift(index, each.id, each.day, each.period, start, end, each.required_skill))
    calendar = calendar_from_monday(len(employees[0].availability))
    rules = tuple(rule for rule in WEEK_RULES if soft or RULES[rule].hard)
    return RosterProblem(calendar, employees, tuple(shifts), rules)
