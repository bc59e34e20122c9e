"""Turns an action into handovers, or refuses it."""

from daywork.core.errors import Refusal
from daywork_scheduling.models import SchedulingAction
from daywork_scheduling.world.problem import Shift
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow


class MoveReader:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rows: dict[str | None, EmployeeRow] = {row.employee.id: row for row in roster.rows}
        self._shifts: dict[str | None, Shift] = {shift.id: shift for shift in roster.shifts}

    def add_shift(self, shift: Shift) -> None:
        self._shifts[shift.id] = shift

    def handovers(self, action: SchedulingAction) -> list[Handover]:
        """For `assign`, `remove` and `swap`."""
        row = self._row(action.employee_id)
        if action.action_type == "swap":
            return self._swap(row, self._row(action.target_employee_id), action.shift_id)
        shift = self._shift(action.shift_id)
        if action.action_type == "remove":
            if not row.holds(shift):
                raise Refusal(f"{row.employee.id} does not hold {shift.id}")
            return [Handover(shift, row, None)]
        has_room = self._roster.is_open(shift) or self._roster.problem.soft_cover
        if not has_room or row.holds(shift):
            holders = " ".join(each.employee.id for each in self._roster.holders.get(shift, ()))
            if not holders:
                raise Refusal(f"{shift.id} needs nobody")
            raise Refusal(f"{shift.id} is already held by {holders}; use swap or remove")
        return [Handover(shift, None, row)]

    def _swap(self, one: EmployeeRow, other: EmployeeRow, shift_id: str | None) -> list[Handover]:
        if one is other:
            raise Refusal("swap needs two different employees")
        shifts = one.shifts() + other.shifts() if shift_id is None else [self._shift(shift_id)]
        handovers = [
            Handover(shift, one, other) if one.holds(shift) else Handover(shift, other, one)
            for shift in shifts
            if one.holds(shift) != other.holds(shift)
        ]
        if not handovers:
            what = shift_id or "any shift"
            raise Refusal(f"neither {one.employee.id} nor {other.employee.id} has {what} to give")
        return handovers

    def _row(self, employee_id: str | None) -> EmployeeRow:
        if employee_id not in self._rows:
            first, last = self._roster.rows[0].employee, self._roster.rows[-1].employee
            raise Refusal(f"no employee {employee_id!r}; ids run from {first.id} to {last.id}")
        return self._rows[employee_id]

    def _shift(self, shift_id: str | None) -> Shift:
        if shift_id not in self._shifts:
            first, last = self._roster.shifts[0], self._roster.shifts[-1]
            raise Refusal(f"no shift {shift_id!r}; ids run from {first.id} to {last.id}")
        return self._shifts[shift_id]
