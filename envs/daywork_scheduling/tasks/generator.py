"""Builds a perfect roster, then a problem around it.

Everyone works only their preferred period, at most once a day and on five fixed weekdays. That
keeps every rule but S1, which is kept by cutting each person's total hours into shifts.
"""

from random import Random

from daywork_scheduling.tasks.config import WORKDAYS_A_WEEK, RosterConfig
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    WEEKDAYS,
    Assignment,
    Employee,
    RosterProblem,
    Shift,
    calendar_from_monday,
    numbered,
)
from daywork_scheduling.world.roster import Roster

SHORTEST_HOURS, LONGEST_HOURS = 4, 8
SPREAD_HOURS = 4
FULL_TIME_HOURS = 40
# Starts within a period are close enough for 11 hours' rest from one day to the next.
EARLIEST_START = {"morning": 6, "afternoon": 12, "evening": 17}
START_HOURS = 4
DEMAND_LEVELS = 3
NAMES = (
    *("Ada", "Amir", "Bea", "Carlos", "Chen", "Dara", "Elif", "Emeka", "Farah", "Gus", "Hana"),
    *("Ines", "Ivan", "Jun", "Kofi", "Lena", "Luca", "Maya", "Mei", "Nadia", "Noor", "Omar"),
    *("Priya", "Quinn", "Ravi", "Rosa", "Sam", "Sofia", "Tariq", "Uma", "Wen", "Yara", "Zane"),
)


def generate(config: RosterConfig, rng: Random) -> tuple[Roster, list[Assignment]]:
    """The roster that an episode starts from, and a perfect one."""
    while True:
        problem, solution = perfect_roster(config, rng)
        start = _conflicts(problem, config.starting_conflicts, rng)
        if len(start) == config.starting_conflicts:
            return Roster(problem, start), solution


def perfect_roster(config: RosterConfig, rng: Random) -> tuple[RosterProblem, list[Assignment]]:
    tightness = config.tightness
    workloads = _workloads(config, rng)
    rng.shuffle(workloads)
    called = names(config.employees, rng)
    employees, solution = [], []
    for index, (period, count, total_hours) in enumerate(workloads):
        skills = _skills(config.skills, tightness, rng)
        days = _working_days(count, config.days, rng)
        shifts = [
            new_shift(day, period, length, skills, rng)
            for day, length in zip(days, _cut(total_hours, count, rng), strict=True)
        ]
        time_off = tightness if "H4" in config.rules else 0.0
        availability = [int(rng.random() >= time_off) for _ in range(config.days)]
        for day in days:
            availability[day] = 1
        part_time = rng.random() < tightness / 3
        limit = _busiest_week(shifts) if part_time else FULL_TIME_HOURS * HOUR
        employee_id, name = numbered("emp", index), called[index]
        employees.append(
            Employee(index, employee_id, name, skills, tuple(availability), limit, period)
        )
        solution += [(index, shift) for shift in shifts]
    # Shifts are numbered by time, with ties at random, so no id hints at its holder.
    solution.sort(key=lambda assignment: assignment[1].start + rng.random())
    in_order = tuple(number(shift, index) for index, (_, shift) in enumerate(solution))
    calendar = calendar_from_monday(config.days)
    return RosterProblem(calendar, tuple(employees), in_order, config.rules), solution


def names(count: int, rng: Random) -> list[str]:
    drawn = rng.sample(NAMES, min(count, len(NAMES)))
    laps = (divmod(index, len(drawn)) for index in range(count))
    return [f"{drawn[position]} {lap + 1}" if lap else drawn[position] for lap, position in laps]


def new_shift(day: int, period: str, length: float, skills: tuple[str, ...], rng: Random) -> Shift:
    """It has no id until `number` gives it one."""
    # Scaling `random()` is several times faster than `randrange`, and this is most of a reset.
    start = day * DAY + (EARLIEST_START[period] + int(rng.random() * START_HOURS)) * HOUR
    skill = skills[int(rng.random() * len(skills))]
    demand = 1 + int(rng.random() * DEMAND_LEVELS)
    return Shift(-1, "", day, period, start, start + int(length * HOUR), skill, demand)


def number(shift: Shift, index: int) -> Shift:
    shift.index, shift.id = index, numbered("shf", index)
    return shift


def _workloads(config: RosterConfig, rng: Random) -> list[tuple[str, int, int]]:
    """Each employee's period, number of shifts and total hours."""
    each, spare = divmod(config.shifts, config.employees)
    counts = [each + (position < spare) for position in range(config.employees)]
    rng.shuffle(counts)
    periods = rng.sample(config.periods, len(config.periods))
    fewest = min(6 * each + rng.randint(-2, 1), LONGEST_HOURS * each - SPREAD_HOURS)
    fewest = max(fewest, SHORTEST_HOURS * each)
    workloads = []
    for position, count in enumerate(counts):
        rank, team = divmod(position, len(periods))
        # Each period has someone at either end of the range, which `task_disrupted` relies on.
        total = fewest + (rank * SPREAD_HOURS if rank < 2 else rng.randint(0, SPREAD_HOURS))
        total = max(SHORTEST_HOURS * count, min(total, LONGEST_HOURS * count))
        workloads.append((periods[team], count, total))
    return workloads


def _skills(skills: tuple[str, ...], tightness: float, rng: Random) -> tuple[str, ...]:
    main = rng.choice(skills)
    return tuple([skill for skill in skills if skill == main or rng.random() >= tightness])


def _working_days(count: int, days: int, rng: Random) -> list[int]:
    week = len(WEEKDAYS)
    while True:
        weekdays = sorted(range(week), key=lambda _: rng.random())[:WORKDAYS_A_WEEK]
        possible = [day for weekday in weekdays for day in range(weekday, days, week)]
        if len(possible) >= count:
            return sorted(possible, key=lambda _: rng.random())[:count]


def _cut(total_hours: int, count: int, rng: Random) -> list[int]:
    lengths = []
    for left in reversed(range(count)):
        least = max(SHORTEST_HOURS, total_hours - LONGEST_HOURS * left)
        most = min(LONGEST_HOURS, total_hours - SHORTEST_HOURS * left)
        lengths.append(least + int(rng.random() * (most - least + 1)))
        total_hours -= lengths[-1]
    return lengths


def _busiest_week(shifts: list[Shift]) -> int:
    """Its minutes, rounded up to a whole working day."""
    minutes: dict[int, int] = {}
    for shift in shifts:
        week = shift.day // len(WEEKDAYS)
        minutes[week] = minutes.get(week, 0) + shift.minutes
    working_day = LONGEST_HOURS * HOUR
    return -(-max(minutes.values(), default=working_day) // working_day) * working_day


def _conflicts(problem: RosterProblem, wanted: int, rng: Random) -> list[Assignment]:
    """Assignments of different people and shifts, each breaking exactly one hard rule."""
    found: dict[Shift, int] = {}
    for employee in rng.sample(problem.employees, wanted):
        wrong = [
            shift
            for shift in problem.shifts
            if employee.is_qualified(shift) != employee.is_available(shift) and shift not in found
        ]
        if wrong:
            found[rng.choice(wrong)] = employee.index
    return [(employee, shift) for shift, employee in found.items()]
