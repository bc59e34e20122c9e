"""What a player reads about a caller's own problem."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby

from daywork_scheduling.own import fairness
from daywork_scheduling.own.instance import BenchmarkRoster, RosterInstance
from daywork_scheduling.own.scale import Mark
from daywork_scheduling.tasks import scoring, text
from daywork_scheduling.world.cost import SOFT_COST, CostedRoster
from daywork_scheduling.world.problem import WEEK, WEEKDAYS, RosterProblem, Shift, hours
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow

# By employee's index, the shifts that they want and those that they avoid, in words.
Requests = tuple[dict[int, list[str]], dict[int, list[str]]]


def rules(roster: CostedRoster, marks: list[Mark]) -> str:
    if roster.problem.soft_cover:
        costs = (
            "A shift takes any number of people. Each person under or over what it needs costs "
            "its weight, and so does each request that is not met."
        )
    else:
        costs = (
            "A shift takes 1 person unless it needs more. Each open place costs the shift's "
            f"demand, and each breach of a soft rule {SOFT_COST}. {fairness.STATEMENT} A shift's "
            "length is its paid hours."
        )
        if (second := roster.problem.calendar.weeks[0].stop) < min(
            WEEK, len(roster.problem.calendar)
        ):
            costs += f" Weeks start on {WEEKDAYS[second]}."
        if roster.problem.fixed:
            costs += " The shifts held at the start are pinned, and cannot be taken away."
    scale = ", ".join(f"{score:g} at {cost}" for cost, score in marks)
    minimums = ", times the squared share of staff who meet their minimums"
    return (
        f"Build the roster of least cost that breaks no hard rule. {costs} By cost, the score is "
        f"{scale}, and linear between; the last may be out of reach. A shift that breaks a hard "
        f"rule earns nothing, and while any is broken the score is {scoring.HARD_FACTOR:.0%} of "
        f"the rest{minimums if roster.problem.soft_cover else ''}.\n"
        f"{text.rule_list(roster)}\n{text.ACTIONS}submit ends."
    )


def board(roster: Roster, instance: RosterInstance, requests: Requests) -> str:
    given = instance.root
    if isinstance(given, BenchmarkRoster):
        lines = _types(given) + _staff(roster, requests) + _shifts(roster) + text.broken(roster)
        return "\n".join(lines)

    def more(row: EmployeeRow) -> list[str]:
        barred = " ".join(roster.shifts[index].id for index in sorted(row.employee.into_leave))
        share = f"share {fairness.in_words(roster.problem.shares[row.employee.index])}"
        return [f"off during {barred}", share] if barred else [share]

    return f"{roster.problem.calendar.names[0]} is {given.dates()[0]}.\n{text.board(roster, more)}"


def _types(given: BenchmarkRoster) -> list[str]:
    lines = ["Shift types:"]
    for kind in given.shift_types:
        barred = f", not followed by {' '.join(kind.not_followed_by)}"
        lines.append(f"{kind.id} {hours(kind.minutes)}h{barred if kind.not_followed_by else ''}")
    return lines


def requests_of(problem: RosterProblem) -> Requests:
    return _requests(problem, problem.on_requests), _requests(problem, problem.off_requests)


def _staff(roster: Roster, requests: Requests) -> list[str]:
    problem, (wanted, unwanted) = roster.problem, requests
    lines = ["Staff (a request is shift=weight):"]
    for row in roster.rows:
        index = row.employee.index
        lists = _limits(problem, row) | {"wants": wanted[index], "avoids": unwanted[index]}
        facts = [f"{title} {' '.join(items)}" for title, items in lists.items() if items]
        lines.append(f"{row.employee.id} {', '.join(facts)}")
    return lines


def _limits(problem: RosterProblem, row: EmployeeRow) -> dict[str, list[str]]:
    contract, days = row.employee.contract, len(problem.calendar)
    return {
        "total": [f"{hours(contract.min_minutes)}-{hours(contract.max_minutes)}h"],
        "runs": [f"{contract.min_run}-{contract.max_run} days"],
        "min days off": [str(contract.min_days_off)],
        "max weekends": [str(contract.max_weekends)],
        "max": [f"{kind}={n}" for kind, n in contract.max_shifts.items() if n < days],
        "off": problem.calendar.days_off(row.employee),
        "has": [f"{hours(row.minutes)}h"] if row.minutes else [],
    }


def _requests(
    problem: RosterProblem, weights: Mapping[tuple[int, int], int]
) -> dict[int, list[str]]:
    by_employee = defaultdict(list)
    for (employee, shift), weight in weights.items():
        by_employee[employee].append(f"{problem.shifts[shift].id}={weight}")
    return by_employee


def _shifts(roster: Roster) -> list[str]:
    ((usual, _),) = Counter(map(_weights, roster.shifts)).most_common(1)

    def entry(shift: Shift) -> str:
        unusual = [f"({_weights(shift)})"] if _weights(shift) != usual else []
        holders = [row.employee.id for row in roster.holders.get(shift, ())]
        return " ".join([shift.id, shift.period, str(shift.headcount), *unusual, *holders])

    lines = [f"Shifts (id, type, people needed, holders if any; weights are {usual} unless shown):"]
    for day, shifts in groupby(roster.shifts, key=lambda shift: shift.day):
        lines.append(f"{roster.problem.calendar.names[day]}: {', '.join(map(entry, shifts))}")
    return lines


def _weights(shift: Shift) -> str:
    return f"{shift.demand} under and {shift.surplus_cost} over"
