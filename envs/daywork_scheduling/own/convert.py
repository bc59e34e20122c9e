"""Turns an instance into the problem that the rules judge. Staff and shifts keep their order."""

from collections import Counter
from dataclasses import replace

from daywork_scheduling.own.dated import dated_problem
from daywork_scheduling.own.instance import (
    BenchmarkRoster,
    Cover,
    DatedRoster,
    Request,
    RosterInstance,
    Worker,
)
from daywork_scheduling.world.problem import (
    DAY,
    WEEK,
    WEEKDAYS,
    Contract,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
    numbered,
)

BENCHMARK_RULES = ("H4", "B1", "B2", "B3", "B4", "B5", "B6", "B7", "B8", "B9")


def problem_of(instance: RosterInstance) -> RosterProblem:
    roster = instance.root
    return dated_problem(roster) if isinstance(roster, DatedRoster) else _benchmark(roster)


def in_plain_words(instance: RosterInstance) -> RosterProblem:
    """The same problem with names, dates and times for ids, so that findings read well."""
    roster, problem = instance.root, problem_of(instance)
    for employee in problem.employees:
        employee.id = employee.name
    if isinstance(roster, DatedRoster):
        days = tuple(f"{WEEKDAYS[date.weekday()]} {date}" for date in roster.dates())
        for shift, given in zip(problem.shifts, roster.shifts, strict=True):
            skill = f" ({given.skill_text})" if given.skill_text else ""
            shift.id = f"{days[shift.day]} {given.start}-{given.end}{skill}"
    else:
        days = tuple(f"day {day}" for day in range(roster.days))
        for shift in problem.shifts:
            shift.id = f"shift {shift.period} on {days[shift.day]}"
    return replace(problem, calendar=replace(problem.calendar, names=days))


def _benchmark(roster: BenchmarkRoster) -> RosterProblem:
    cover = {(each.day, each.shift): each for each in roster.cover}
    shifts: dict[tuple[int, str], Shift] = {}
    for day in range(roster.days):
        for kind in roster.shift_types:
            wanted = cover.get((day, kind.id)) or Cover(day, kind.id, 0, 0, 0)
            shifts[day, kind.id] = Shift(
                len(shifts),
                numbered("shf", len(shifts)),
                day,
                kind.id,
                # The format gives lengths but no times of day.
                start=day * DAY,
                end=day * DAY + kind.minutes,
                demand=wanted.under_weight,
                headcount=wanted.people,
                surplus_cost=wanted.over_weight,
            )
    staff = {worker.name: index for index, worker in enumerate(roster.staff)}

    def weights(requests: list[Request]) -> dict[tuple[int, int], int]:
        total: Counter[tuple[int, int]] = Counter()
        for each in requests:
            total[staff[each.name], shifts[each.day, each.shift].index] += each.weight
        return dict(+total)

    return RosterProblem(
        calendar_from_monday(roster.days),
        tuple(_worker(index, each, roster.days) for index, each in enumerate(roster.staff)),
        tuple(shifts.values()),
        BENCHMARK_RULES,
        soft_cover=True,
        not_followed_by={kind.id: frozenset(kind.not_followed_by) for kind in roster.shift_types},
        on_requests=weights(roster.on_requests),
        off_requests=weights(roster.off_requests),
    )


def _worker(index: int, worker: Worker, days: int) -> Employee:
    contract = Contract(**worker.model_dump(exclude={"name", "days_off"}))
    off = set(worker.days_off)
    availability = tuple(int(day not in off) for day in range(days))
    return Employee(
        index, numbered("emp", index), worker.name, (), availability, WEEK * DAY, contract=contract
    )
