"""Turns an action into handovers, or refuses it."""

from daywork.core.errors import Refusal
from daywork_scheduling.models import SchedulingAction
from daywork_scheduling.world.problem import Shift
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow

# These two bound the work of one step. Judging a shift takes longer the more its holder has nearby.
MOST_HELD_A_DAY = 12
MOST_SWAP_WORK, WORK_A_SHIFT = 4_000, 10


class MoveReader:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._rows: dict[str | None, EmployeeRow] = {row.employee.id: row for row in roster.rows}
        self._shifts: dict[str | None, Shift] = {shift.id: shift for shift in roster.shifts}

    def add_shift(self, shift: Shift) -> None:
        self._shifts[shift.id] = shift

    def handovers(self, action: SchedulingAction) -> list[Handover]:
        """For `assign`, `remove` and `swap`."""
        handovers = self._read(action)
        shift, _, taker = handovers[0]
        if len(handovers) > 1:
            _check_size(handovers)
        elif taker and len(taker.days.get(shift.day, ())) >= MOST_HELD_A_DAY:
            raise Refusal(f"nobody can hold more than {MOST_HELD_A_DAY} shifts in a day")
        return handovers

    def _read(self, action: SchedulingAction) -> list[Handover]:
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


def _check_size(swap: list[Handover]) -> None:
    work = 0
    for shift, giver, taker in swap:
        for row in filter(None, (giver, taker)):
            nearby = sum([len(row.days.get(shift.day + offset, ())) for offset in (-1, 0, 1)])
            work += WORK_A_SHIFT + len(row.illegal) + nearby**2
        if work > MOST_SWAP_WORK:
            raise Refusal(f"{len(swap)} shifts are too many for one swap; name a shift_id")
