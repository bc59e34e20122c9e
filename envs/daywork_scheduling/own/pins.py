"""Names in the shifts table, as a plan and a repair meet them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from daywork_scheduling.own.dated import legal_part, named_in
from daywork_scheduling.own.instance import DatedRoster
from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift
from daywork_scheduling.world.roster import Roster


def on_pinned_twins(problem: RosterProblem, plan: list[Assignment]) -> list[Assignment]:
    """A plan cannot tell twin shifts apart, so whoever is pinned to one is put on that one."""
    pins = {(person, shift.id): shift for person, shift in problem.fixed}
    rows_of: defaultdict[Shift, list[int]] = defaultdict(list)
    for row, (_, shift) in enumerate(plan):
        rows_of[shift].append(row)
    plan = list(plan)
    for row, (person, shift) in enumerate(plan):
        if (pinned := pins.get((person, shift.id), shift)) is not shift:
            others = [n for n in rows_of[pinned] if pins.get((plan[n][0], shift.id)) is not pinned]
            moves = [(row, pinned)]
            if others and len(rows_of[pinned]) >= pinned.headcount:
                moves.append((others[0], shift))
            for moved, target in moves:
                rows_of[plan[moved][1]].remove(moved)
                rows_of[target].append(moved)
                plan[moved] = plan[moved][0], target
    return plan


def pinned_before(
    given: DatedRoster, problem: RosterProblem, plan: list[Assignment], first_free_day: int
) -> list[Assignment]:
    """Names on past days before the plan begins: the end of the previous roster, as worked."""
    begins = min([first_free_day, *(shift.day for _, shift in plan)])
    return [each for each in named_in(given, problem) if each[1].day < begins]


def after_the_past(
    given: DatedRoster, problem: RosterProblem, plan: list[Assignment], first_free_day: int
) -> RosterProblem:
    """The plan's earlier days are fixed as they were worked, and so is each pin that still fits."""
    past = [each for each in dict.fromkeys(plan) if each[1].day < first_free_day]
    pins = [each for each in named_in(given, problem) if each[1].day >= first_free_day]
    fixed = *past, *legal_part(Roster(problem, past), pins)
    return replace(problem, fixed=fixed, first_free_day=first_free_day)


def missing_pins(roster: Roster) -> Iterator[str]:
    for person, shift in roster.problem.fixed:
        if not (row := roster.rows[person]).holds(shift):
            yield f"{row.employee.name} is pinned to {shift.id} but does not hold it"


def refused_pins(given: DatedRoster, roster: Roster) -> Iterator[str]:
    """Those that give way to a hard rule."""
    problem, fixed = roster.problem, set(roster.problem.fixed)
    refused = [
        (person, shift)
        for person, shift in named_in(given, problem)
        if (person, shift) not in fixed
        and shift.day >= problem.first_free_day
        and not roster.rows[person].holds(shift)
    ]
    trial = Roster(problem, problem.fixed if refused else ())
    for person, shift in refused:
        row = trial.rows[person]
        trial.assign(row, shift)
        added, _ = trial.take_changes()
        trial.remove(row, shift)
        trial.take_changes()
        why = "; ".join(f"{each.rule.id}: {each}" for each in added if each.rule.hard)
        yield (
            f"{row.employee.name} is pinned to {shift.id}, but that is not kept, since it would "
            f"break a hard rule ({why or 'they are over a limit already'})"
        )
