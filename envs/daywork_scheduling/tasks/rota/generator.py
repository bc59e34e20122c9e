"""Plants a legal line for each person, and takes the cover and the limits from those lines."""

from math import exp
from random import Random

from daywork_scheduling.models import Rota, RotaPerson, RunLimits
from daywork_scheduling.tasks.rota.config import RotaConfig
from daywork_scheduling.tasks.rota.sheet import NIGHT, OFF, cost_of
from daywork_scheduling.world.problem import WEEK, calendar_from_monday, numbered

HOURS = {"E": 6, "D": 8, "L": 9, NIGHT: 11}
NOT_FOLLOWED_BY = {"L": "E", NIGHT: "EDL"}
# By their number.
TYPES = {1: "D", 2: "EL", 3: "EDL", 4: "EDLN"}
RUNS = RunLimits(min_run=2, max_run=5, min_days_off=2)
# The chance that a day repeats the shift before it, besides drawing it again.
STAYS = 0.4
PRICES = range(10)


def generate_rota(config: RotaConfig, rng: Random) -> tuple[Rota, list[str]]:
    """The problem, and the planted line of each person."""
    types = TYPES[config.shift_types]
    # Half can work two types and half three, so that the text is as long on every seed.
    counts = [min(len(types), 2 + index % 2) for index in range(config.employees)]
    rng.shuffle(counts)
    able = [sorted(rng.sample(types, count), key=types.index) for count in counts]
    lines = [_line(config, kinds, rng) for kinds in able]
    people: list[RotaPerson] = []
    # A par of 0 would leave the score no slope.
    while not sum(map(cost_of, people, lines)):
        people = [_person(config, n, able[n], line, rng) for n, line in enumerate(lines)]
    columns = list(zip(*lines, strict=True))
    barred = {
        kind: [each for each in later if each in types]
        for kind, later in NOT_FOLLOWED_BY.items()
        if kind in types
    }
    rota = Rota(
        days=config.days,
        shift_hours={kind: HOURS[kind] for kind in types},
        not_followed_by=barred,
        runs=RUNS if config.runs else None,
        cover={kind: [column.count(kind) for column in columns] for kind in types},
        people=people,
    )
    return rota, lines


def _line(config: RotaConfig, kinds: list[str], rng: Random) -> str:
    work, rest = range(1, 4), range(1, 3)
    if config.runs:
        work = range(RUNS.min_run, RUNS.max_run + 1)
        rest = range(RUNS.min_days_off, RUNS.min_days_off + 2)
    # A run that touches either end may be short, so any cut of a longer line is legal.
    start, line = rng.randrange(WEEK), ""
    while len(line) < start + config.days:
        kind = rng.choice(kinds)
        for _ in range(rng.choice(work)):
            line += kind
            if rng.random() > STAYS:
                kind = rng.choice([k for k in kinds if k not in NOT_FOLLOWED_BY.get(kind, "")])
        line += OFF * rng.choice(rest)
    return line[start : start + config.days]


def _person(config: RotaConfig, index: int, kinds: list[str], line: str, rng: Random) -> RotaPerson:
    resting = [day for day, kind in enumerate(line) if kind == OFF]
    off = rng.sample(resting, min(len(resting), config.days // WEEK)) if config.days_off else []
    prices: dict[str, list[int | None]] = {
        kind: [*rng.choices(PRICES, k=config.days)]
        for kind in kinds
        if kind != NIGHT or NIGHT in line
    }
    odds = [exp(-config.price_tilt * price) for price in PRICES]
    planted = rng.choices(PRICES, odds, k=config.days)
    for day, kind in enumerate(line):
        if kind != OFF:
            prices[kind][day] = planted[day]
    for day in off:
        for by_day in prices.values():
            by_day[day] = None
    hours = sum(HOURS[kind] * line.count(kind) for kind in kinds)
    weekends = calendar_from_monday(config.days).weekends()
    worked = sum(any(line[day] != OFF for day in weekend) for weekend in weekends)
    return RotaPerson(
        id=numbered("emp", index),
        min_hours=max(0, hours - config.hours_slack),
        max_hours=hours + config.hours_slack,
        max_nights=line.count(NIGHT) or None,
        max_weekends=worked if config.weekends and worked < len(weekends) else None,
        prices=prices,
    )
