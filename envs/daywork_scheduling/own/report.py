"""Grades a finished plan, in plain words."""

from collections import Counter
from collections.abc import Iterator

from daywork.files.planner import Report
from daywork_scheduling.own.dated import OPEN_PLACE_COST
from daywork_scheduling.own.fairness import unfair
from daywork_scheduling.own.files.grid import plan_grid
from daywork_scheduling.own.files.plans import plan_table
from daywork_scheduling.own.instance import DatedRoster, RosterInstance
from daywork_scheduling.own.pins import missing_pins, refused_pins
from daywork_scheduling.world.cost import SHARE_COSTS, SOFT_COST, CostedRoster
from daywork_scheduling.world.dated_rules import can_take
from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift, by_start, hours
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow, Violation

_DATED_MEASURE = (
    f"{OPEN_PLACE_COST} an open place, {SOFT_COST} a broken soft rule, "
    f"{SHARE_COSTS[0]} an hour and {SHARE_COSTS[1]} a night or weekend shift outside a fair share"
)
_BENCHMARK_MEASURE = "weights of unmet requests and of people under or over cover"
_OBSTACLES = {
    "H1": "on another shift then",
    "H6": "would work more than max_day_hours that day",
    "H3": "would go over their max hours",
    "H5": "would rest less than min_rest_hours",
    "H7": "would work more than max_days_in_a_row",
    "H8": "would work more than max_nights_in_a_row",
    "B1": "working that day already",
    "B2": "would break the order of shifts",
    "B3": "would go over their max of this shift",
    "B4": "would go over their max hours",
    "B6": "would work too many days in a row",
    "B9": "would work too many weekends",
}
_FREE = "could take it"
_MOST_NAMES, _MOST_TO_COVER = 3, 8
# Past this many trial assignments, reasons get shorter, so that any plan is graded quickly.
_MOST_TRIALS = 20_000


def report(
    instance: RosterInstance, problem: RosterProblem, assignments: list[Assignment]
) -> Report:
    """`problem` is the instance in plain words."""
    times = Counter(assignments)
    roster = CostedRoster(problem, times)
    left = list(_open_shifts(roster))
    roster.close()
    violations = roster.sorted_violations()
    hard = list(_with_cover(roster, [each for each in violations if each.rule.hard]))
    soft = [_describe(each) for each in violations if not each.rule.hard]
    soft += [f"{each.rule}: {each.said}" for each in unfair(roster)]
    if isinstance(instance.root, DatedRoster):
        hard += missing_pins(roster)
        left[:0] = refused_pins(instance.root, roster)
    hard += [
        f"{problem.employees[employee].name} is given {shift.id} {count} times"
        for (employee, shift), count in times.items()
        if count > 1
    ]
    (soft if problem.soft_cover else hard).extend(_overfull(roster))
    soft += _unmet_requests(roster)
    measure = _BENCHMARK_MEASURE if problem.soft_cover else _DATED_MEASURE
    open_places = sum(max(0, _missing(roster, shift)) for shift in roster.shifts)
    columns, rows = plan_table(instance, roster)
    extra = {"open_places": open_places}
    grid = plan_grid(instance.root, roster) if isinstance(instance.root, DatedRoster) else None
    return Report(
        columns, rows, roster.objective, measure, hard, soft, left, grid=grid, extra=extra
    )


def _describe(violation: Violation) -> str:
    said = f"{violation.rule.id}: {violation}"
    if violation.rule.id == "H3":
        said += f" of {hours(violation.employee.max_week_minutes)}h"
    return said


def _with_cover(roster: Roster, violations: list[Violation]) -> Iterator[str]:
    """In a dated roster, each also says who could take the shift that it is reported on."""
    trials = 0 if roster.problem.soft_cover else _MOST_TRIALS
    for violation in violations:
        said = _describe(violation)
        if trials > 0 and (shift := violation.shift).day >= roster.problem.first_free_day:
            trials -= len(roster.rows)
            if able := _who_could_cover(roster, shift):
                said += f". {able} could cover {shift.id}"
            else:
                said += f". Nobody else could cover {shift.id} without another change"
        yield said


def _who_could_cover(roster: Roster, shift: Shift) -> str:
    """Those furthest under their share of hours come first."""
    problem = roster.problem
    rows = [
        row
        for row in roster.rows
        if can_take(problem, row.employee, shift) and roster.allows(row, shift)
    ]
    rows.sort(key=lambda row: 2 * row.minutes - sum(problem.shares[row.employee.index].minutes))
    names = [row.employee.name for row in rows[:_MOST_TO_COVER]]
    if rows[_MOST_TO_COVER:]:
        names.append(f"{len(rows) - _MOST_TO_COVER} more")
    return " or ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _missing(roster: Roster, shift: Shift) -> int:
    return shift.headcount - len(roster.holders.get(shift, ()))


def _overfull(roster: Roster) -> Iterator[str]:
    for shift in roster.shifts:
        if _missing(roster, shift) < 0:
            yield f"{shift.id} needs {shift.headcount} but has {len(roster.holders[shift])}"


def _unmet_requests(roster: Roster) -> Iterator[str]:
    problem = roster.problem
    for requests, wanted in ((problem.on_requests, True), (problem.off_requests, False)):
        for (employee, position), weight in requests.items():
            row, shift = roster.rows[employee], roster.shifts[position]
            if row.holds(shift) != wanted:
                asked = "asked for" if wanted else "asked not to have"
                yield f"{row.employee.name} {asked} {shift.id} (weight {weight})"


def _open_shifts(roster: Roster) -> Iterator[str]:
    trials = _MOST_TRIALS
    for shift in sorted(filter(roster.is_open, roster.shifts), key=by_start):
        skilled = [row for row in roster.rows if row.employee.is_qualified(shift)]
        holders = roster.holders.get(shift, ())
        others = [r for r in skilled if r.employee.is_available(shift) and r not in holders]
        nobody = "nobody else" if holders else "nobody"
        if shift.day < roster.problem.first_free_day:
            why = "it is in the past"
        elif shift.minutes > roster.problem.max_day:
            why = f"it is longer than max_day_hours, which is {hours(roster.problem.max_day)}"
        elif not skilled:
            why = "nobody has the skill"
        elif shift.skill and all(row in holders for row in skilled):
            why = "nobody else has the skill"
        elif not others:
            some = any(r.employee.availability[shift.day] and r not in holders for r in skilled)
            when = "for all of it" if some else "that day"
            why = f"{nobody} {'with the skill ' if shift.skill else ''}is available {when}"
        elif trials > 0:
            trials -= len(others)
            why = _obstacles(roster, shift, others)
        else:
            why = f"{len(others)} more are available that day, if their other shifts allow"
        yield f"{shift.id} is short of {_missing(roster, shift)}: {why}"


def _obstacles(roster: Roster, shift: Shift, rows: list[EmployeeRow]) -> str:
    names: dict[str, list[str]] = {}
    for row in rows:
        names.setdefault(_obstacle(roster, shift, row), []).append(row.employee.name)
    found = []
    if not roster.problem.soft_cover and names.pop(_FREE, []):
        found.append(f"{_who_could_cover(roster, shift)} could cover it")
    return "; ".join(
        found
        + [
            f"{', '.join(who) if len(who) <= _MOST_NAMES else f'{len(who)} people'} {obstacle}"
            for obstacle, who in names.items()
        ]
    )


def _obstacle(roster: Roster, shift: Shift, row: EmployeeRow) -> str:
    before = {rule: roster.count(rule) for rule in _OBSTACLES}
    illegal = len(row.illegal)
    roster.assign(row, shift)
    broken = [rule for rule, count in before.items() if roster.count(rule) > count]
    worse = len(row.illegal) > illegal
    roster.remove(row, shift)
    if broken:
        return _OBSTACLES[broken[0]]
    if worse:
        return "over a limit already"
    return "could take it if their minimum runs allow" if "B7" in roster.rules else _FREE
