"""A rota's lines, judged by the rules of `world`. The game and the agents both keep one."""

from dataclasses import replace

from daywork_scheduling.models import Rota, RotaPerson
from daywork_scheduling.world.contract_rules import MINIMUM_RULES
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    NO_CONTRACT,
    WEEK,
    Contract,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
)
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow, Violation

OFF, NIGHT = ".", "N"


def cost_of(person: RotaPerson, line: str) -> int:
    """A shift that the person may not work has no price."""
    prices = person.prices
    return sum([prices[kind][day] or 0 for day, kind in enumerate(line) if kind in prices])


class Sheet:
    def __init__(self, rota: Rota) -> None:
        self.rota = rota
        self.roster = Roster(_problem(rota))
        # For each day, its shifts by type.
        self.shifts: list[dict[str, Shift]] = [{} for _ in range(rota.days)]
        for shift in self.roster.shifts:
            self.shifts[shift.day][shift.period] = shift
        # Of those who have been given a line, by their index.
        self.lines: dict[int, str] = {}
        self.faults: dict[int, list[Violation]] = {}
        self.cost = 0
        # Places that someone holds, legally or not, and people beyond a shift's cover.
        self.filled = self.surplus = 0
        self.roster.close()

    @property
    def is_legal(self) -> bool:
        roster = self.roster
        return self.filled == roster.places and not self.surplus and not roster.hard_count

    def spare(self, shift: Shift) -> int:
        """People over its cover; negative if it is short."""
        return len(self.roster.holders.get(shift, ())) - shift.headcount

    def miscovered(self) -> list[Shift]:
        return [shift for shift in self.roster.shifts if self.spare(shift)]

    def write(self, index: int, line: str) -> None:
        roster, person = self.roster, self.rota.people[index]
        row, before = roster.rows[index], self.lines.get(index, OFF * len(line))
        # Minimums are judged on a whole line, so the last verdict on them is dropped first.
        for fault in self._violations(row):
            if isinstance(fault.rule, MINIMUM_RULES):
                roster.clear(fault.rule, row, fault.key[2])
        for shifts, old, new in zip(self.shifts, before, line, strict=True):
            if old != new and old != OFF:
                self._count(shifts[old], -1)
                roster.remove(row, shifts[old])
            if old != new and new != OFF:
                roster.assign(row, shifts[new])
                self._count(shifts[new], 1)
        roster.close([row])
        roster.take_changes()
        self.cost += cost_of(person, line) - cost_of(person, before)
        self.lines[index], self.faults[index] = line, self._violations(row)

    def _count(self, shift: Shift, change: int) -> None:
        if self.spare(shift) > 0:
            self.surplus += change
        else:
            self.filled += change

    def _violations(self, row: EmployeeRow) -> list[Violation]:
        found = [each for each in self.roster.violations.values() if each.row is row]
        return sorted(found, key=lambda each: each.key)


def _problem(rota: Rota) -> RosterProblem:
    names = tuple(f"day {day + 1}" for day in range(rota.days))
    shifts: list[Shift] = []
    for day, name in enumerate(names):
        for kind, length in rota.shift_hours.items():
            times, needed = (day * DAY, day * DAY + length * HOUR), rota.cover[kind][day]
            shifts.append(
                Shift(len(shifts), f"{kind} on {name}", day, kind, *times, headcount=needed)
            )
    employees = tuple(
        Employee(
            index,
            person.id,
            person.id,
            skills=(),
            availability=tuple(int(p is not None) for p in next(iter(person.prices.values()))),
            max_week_minutes=WEEK * DAY,
            contract=_contract(rota, person),
        )
        for index, person in enumerate(rota.people)
    )
    return RosterProblem(
        replace(calendar_from_monday(rota.days), names=names),
        employees,
        tuple(shifts),
        # A pattern has one letter a day, so it cannot break B1.
        ("H4", "B2", "B3", "B4", "B5", "B6", "B7", "B8", "B9"),
        soft_cover=True,
        not_followed_by={kind: frozenset(later) for kind, later in rota.not_followed_by.items()},
    )


def _contract(rota: Rota, person: RotaPerson) -> Contract:
    most = {kind: 0 for kind in rota.shift_hours if kind not in person.prices}
    if person.max_nights is not None:
        most[NIGHT] = person.max_nights
    return replace(
        NO_CONTRACT,
        max_shifts=most,
        min_minutes=person.min_hours * HOUR,
        max_minutes=person.max_hours * HOUR,
        max_weekends=rota.days if person.max_weekends is None else person.max_weekends,
        **(vars(rota.runs) if rota.runs else {"max_run": rota.days}),
    )
