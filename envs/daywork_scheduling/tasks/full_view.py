"""The typed fields of the observation, as JSON data that is patched rather than rebuilt."""

from collections.abc import Iterable
from typing import Any

from daywork_scheduling.tasks.scoring import Breakdown
from daywork_scheduling.world.problem import DAY, Shift, hours
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow, Key, Violation

Json = dict[str, Any]


class FullView:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._employees = [_employee(row) for row in roster.rows]
        self._shifts: list[Json] = []
        # For each shift, its id while it is open.
        self._open: list[str | None] = []
        self._conflicts: dict[Key, tuple[Violation, Json]] = {}
        for shift in roster.shifts:
            self.add_shift(shift)

    def add_shift(self, shift: Shift) -> None:
        self._shifts.append(_shift(shift))
        self._open.append(None)
        self._refresh_shift(shift)

    def refresh_employee(self, row: EmployeeRow) -> None:
        self._employees[row.employee.index] = _employee(row)

    def refresh(self, handovers: Iterable[Handover]) -> None:
        for shift, giver, taker in handovers:
            self._refresh_shift(shift)
            for row in (giver, taker):
                if row:
                    self._employees[row.employee.index]["assigned_hours"] = hours(row.minutes)

    def _refresh_shift(self, shift: Shift) -> None:
        rows = self._roster.holders.get(shift)
        self._shifts[shift.index]["assigned_employee_id"] = rows[0].employee.id if rows else None
        self._open[shift.index] = shift.id if self._roster.is_open(shift) else None

    def fields(self, parts: Breakdown) -> Json:
        roster = self._roster
        unassigned = list(filter(None, self._open))
        return {
            "employees": self._employees,
            "shifts": self._shifts,
            "assignments": [
                {
                    "employee_id": row.employee.id,
                    "shift_id": shift.id,
                    "hours": shown["duration_hours"],
                }
                for shift, shown in zip(roster.shifts, self._shifts, strict=True)
                for row in roster.holders.get(shift, ())
            ],
            "unassigned_shifts": unassigned,
            "conflicts": self._current_conflicts(),
            "metrics": {
                "total_shifts": len(roster.shifts),
                "assigned_shifts": len(roster.shifts) - len(unassigned),
                "coverage_rate": parts.coverage_score,
                "hard_violations": roster.hard_count,
                "soft_violations": len(roster.violations) - roster.hard_count,
                "fairness_delta": hours(roster.most_minutes - roster.fewest_minutes),
                "fairness_score": parts.fairness_score,
                "demand_satisfaction": parts.demand_score,
                "preference_satisfaction": parts.preference_score,
            },
        }

    def _current_conflicts(self) -> list[Json]:
        known, self._conflicts = self._conflicts, {}
        for violation in self._roster.listed_violations():
            entry = known.get(violation.key)
            if entry is None or entry[0] is not violation:
                entry = violation, conflict_of(violation)
            self._conflicts[violation.key] = entry
        return [conflict for _, conflict in self._conflicts.values()]


def _employee(row: EmployeeRow) -> Json:
    employee = row.employee
    return {
        "id": employee.id,
        "name": employee.name,
        "skills": list(employee.skills),
        "availability": list(employee.availability),
        "max_hours_per_week": hours(employee.max_week_minutes),
        "assigned_hours": hours(row.minutes),
        "preferred_shift": employee.preferred_period,
    }


def _shift(shift: Shift) -> Json:
    return {
        "id": shift.id,
        "day": shift.day,
        "period": shift.period,
        "start_hour": hours(shift.on_the_clock[0] % DAY),
        "duration_hours": hours(shift.minutes),
        "required_skill": shift.skill_text,
        "demand_level": shift.demand,
        "assigned_employee_id": None,
    }


def conflict_of(violation: Violation) -> Json:
    return {
        "violation_type": violation.rule.name,
        "severity": "hard" if violation.rule.hard else "soft",
        "employee_id": violation.row.employee.id if violation.row else None,
        "shift_id": violation.shift.id if violation.shifts else None,
        "description": f"{violation.rule.id}: {violation}",
    }
