"""Turns an instance into the problem that the rules judge. Staff and shifts keep their order."""

from collections import Counter
from dataclasses import replace

from daywork_scheduling.own.instance import (
    BenchmarkRoster,
    Cover,
    DatedRoster,
    DatedShift,
    Request,
    RosterInstance,
    Worker,
    minutes_of,
    skill_key,
)
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    WEEK,
    WEEKDAYS,
    Contract,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
    numbered,
)

OPEN_PLACE_COST = 100
DATED_RULES = ("H1", "H2", "H3", "H4", "S1", "S2", "S3", "S4")
BENCHMARK_RULES = ("H4", "B1", "B2", "B3", "B4", "B5", "B6", "B7", "B8", "B9")
# The hour at which each period ends. A shift belongs to the period that it starts in.
PERIOD_ENDS = ((4, "night"), (12, "morning"), (17, "afternoon"), (21, "evening"), (24, "night"))


def problem_of(instance: RosterInstance) -> RosterProblem:
    roster = instance.root
    return _dated(roster) if isinstance(roster, DatedRoster) else _benchmark(roster)


def in_plain_words(instance: RosterInstance) -> RosterProblem:
    """The same problem with names, dates and times for ids, so that findings read well."""
    roster, problem = instance.root, problem_of(instance)
    for employee in problem.employees:
        employee.id = employee.name
    if isinstance(roster, DatedRoster):
        days = tuple(f"{WEEKDAYS[date.weekday()]} {date}" for date in roster.dates())
        for shift, given in zip(problem.shifts, roster.shifts, strict=True):
            skill = f" ({given.skill})" if given.skill else ""
            shift.id = f"{days[shift.day]} {given.start}-{given.end}{skill}"
    else:
        days = tuple(f"day {day}" for day in range(roster.days))
        for shift in problem.shifts:
            shift.id = f"shift {shift.period} on {days[shift.day]}"
    return replace(problem, calendar=replace(problem.calendar, names=days))


def _dated(roster: DatedRoster) -> RosterProblem:
    dates = roster.dates()
    employees = []
    for index, person in enumerate(roster.staff):
        off = set(person.unavailable)
        employees.append(
            Employee(
                index,
                numbered("emp", index),
                person.name,
                tuple(dict.fromkeys(map(skill_key, person.skills))),
                tuple(int(d not in off and WEEKDAYS[d.weekday()] not in off) for d in dates),
                round(person.max_hours * HOUR),
                " or ".join(dict.fromkeys(person.preferred)) or None,
            )
        )
    shifts = tuple(
        _dated_shift(index, (given.date - dates[0]).days, given)
        for index, given in enumerate(roster.shifts)
    )
    return RosterProblem(calendar_from_monday(len(dates)), tuple(employees), shifts, DATED_RULES)


def _dated_shift(index: int, day: int, given: DatedShift) -> Shift:
    # A start of 24:00 is the midnight that ends the date, so it stays the last of that day.
    clock = minutes_of(given.start)
    length = (minutes_of(given.end) - clock) % DAY or DAY
    period = next(name for end, name in PERIOD_ENDS if clock % DAY < end * HOUR)
    start, skill = day * DAY + clock, given.skill and skill_key(given.skill)
    end, name = start + length, numbered("shf", index)
    return Shift(index, name, day, period, start, end, skill, OPEN_PLACE_COST, given.count)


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
