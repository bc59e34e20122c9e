"""Sick calls that come at once, with a repair known by construction.

Everyone works the same hours. The repair is a run of trades that keep them so. Each trade passes on
a shift that has already moved, so the result is chains, and not trades between two people.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from random import Random

from daywork_scheduling.tasks import generator
from daywork_scheduling.tasks.config import DisruptedConfig
from daywork_scheduling.world.problem import (
    DAY,
    HOUR,
    WEEK,
    Assignment,
    Employee,
    RosterProblem,
    Shift,
    by_start,
    calendar_from_monday,
    numbered,
)
from daywork_scheduling.world.roster import Roster

# Up to 10 hours long, shifts of one period on two days running leave enough rest.
USUAL_HOURS, LEEWAY_HOURS = 7, 3
REST, LONGEST_RUN = 11 * HOUR, 5
LEAST_OF_A_CHAIN, MOST_SHORTCUTS_CLOSED = 0.75, 12
SKILLS = (*DisruptedConfig.skills, "driver", "baker", "security")

# One person's shifts, by day.
Line = dict[int, Shift]


@dataclass(slots=True, eq=False)
class _Person:
    periods: Sequence[str]
    skills: tuple[str, ...]
    published: Line = field(default_factory=dict)
    repaired: Line = field(default_factory=dict)
    off: set[int] = field(default_factory=set)

    def suits(self, shift: Shift) -> bool:
        return (
            shift.skill in self.skills
            and shift.period in self.periods
            and shift.day not in self.off
        )


def generate_at_once(config: DisruptedConfig, rng: Random) -> tuple[Roster, list[Assignment]]:
    """The published roster with the sick still on it, and its planted repair."""
    least = LEAST_OF_A_CHAIN * config.chain
    while True:
        people = [_person(config, index, rng) for index in range(config.employees)]
        rng.shuffle(people)
        plan = _Plan(people, config, rng)
        if plan.plant(least):
            plan.give_days_off()
            plan.close_shortcuts()
            return _roster(people, config, rng)
        # A small roster may have no room for long chains.
        least = max(1, least * LEAST_OF_A_CHAIN)


def _person(config: DisruptedConfig, index: int, rng: Random) -> _Person:
    periods = config.periods * 2
    first = index % len(config.periods) if config.rotation else 0
    known = SKILLS[: max(3, config.employees // 3)]
    person = _Person(
        periods[first : first + max(1, config.rotation)],
        tuple(sorted(rng.sample(known, 2), key=known.index)),
    )
    count = (config.shifts + index) // config.employees
    lengths = _lengths(count, config, rng)
    while len(line := person.published) < count:
        line.clear()
        for day in rng.sample(range(config.days), config.days):
            period, length = rng.choice(person.periods), lengths[len(line)]
            shift = generator.new_shift(day, period, length, person.skills, rng)
            if _fits(line, shift):
                line[day] = shift
                if len(line) == count:
                    break
    person.repaired.update(line)
    return person


def _lengths(count: int, config: DisruptedConfig, rng: Random) -> list[float]:
    """In hours. Where S1 applies, their mean is exactly the usual length."""
    parts = 2 if config.half_hours else 1
    leeway = range(-LEEWAY_HOURS * parts, LEEWAY_HOURS * parts + 1)
    while True:
        extras = rng.choices(leeway, k=count)
        if config.chain > 1:
            extras[-1] -= sum(extras)
        if all(each in leeway for each in extras):
            return [USUAL_HOURS + each / parts for each in extras]


def _fits(line: Line, shift: Shift, without: Sequence[Shift] = ()) -> bool:
    """Whether the shift keeps H1, S3 and S4 on this line."""
    day = shift.day
    if day in line and line[day] not in without:
        return False
    before, after = line.get(day - 1), line.get(day + 1)
    if before and before not in without and shift.start - before.end < REST:
        return False
    if after and after not in without and after.start - shift.end < REST:
        return False
    first = last = day
    while first - 1 in line and line[first - 1] not in without:
        first -= 1
    while last + 1 in line and line[last + 1] not in without:
        last += 1
    return last - first < LONGEST_RUN


def _traded(line: Line, given: Sequence[Shift], taken: Sequence[Shift]) -> Line | None:
    line = {day: shift for day, shift in line.items() if shift not in given}
    for shift in taken:
        if not _fits(line, shift):
            return None
        line[shift.day] = shift
    return line


class _Plan:
    def __init__(self, people: list[_Person], config: DisruptedConfig, rng: Random) -> None:
        self._people, self._config, self._rng = people, config, rng
        self._publisher = {shift: each for each in people for shift in each.published.values()}
        self._holder = dict(self._publisher)
        self._struck: list[Shift] = []

    def plant(self, least: float) -> bool:
        config, struck = self._config, self._struck
        for shift in self._rng.sample(list(self._holder), len(self._holder)):
            person = self._publisher[shift]
            # Were two of one length, the sick could simply cover for each other.
            alike = config.chain > 1 and any(each.minutes == shift.minutes for each in struck)
            if alike or person.off or self._holder[shift] is not person:
                continue
            holders, lines = dict(self._holder), [each.repaired for each in self._people]
            person.off.add(shift.day)
            if len(self._chain(shift)) >= least:
                struck.append(shift)
                if len(struck) == config.sick_calls:
                    return True
            else:
                person.off.clear()
                self._holder = holders
                for each, line in zip(self._people, lines, strict=True):
                    each.repaired = line
        return False

    def _chain(self, struck: Shift) -> list[Shift]:
        """Trades until about `chain` shifts have moved, and returns them."""
        moved, length = [struck], self._config.chain
        untried = [struck]
        while untried:
            shift = untried.pop(self._rng.randrange(len(untried)))
            traded = self._trade(shift, length - len(moved))
            moved += [each for each in traded if each not in moved]
            untried += [each for each in traded if each not in untried]
            if traded and len(moved) >= length:
                break
        return [] if self._holder[struck] is self._publisher[struck] else moved

    def _trade(self, shift: Shift, room: int) -> list[Shift]:
        """Passes the shift on. `room` is how many more may move."""
        giver, rng = self._holder[shift], self._rng
        takers = [each for each in self._people if each.suits(shift)]
        takers = [each for each in takers if each not in (giver, self._publisher[shift])]
        rng.shuffle(takers)
        # Two for two moves three more shifts. A chain gets one wherever it has the room.
        for size in (2, 1) if self._config.uneven_trades and room >= 3 else (1,):
            for taker in takers:
                for given, taken in self._offers(shift, giver, taker, size):
                    kept = _traded(giver.repaired, given, taken)
                    if kept is not None and (got := _traded(taker.repaired, taken, given)):
                        giver.repaired, taker.repaired = kept, got
                        self._holder |= dict.fromkeys(given, taker) | dict.fromkeys(taken, giver)
                        return [*given, *taken]
        return []

    def _offers(
        self, shift: Shift, giver: _Person, taker: _Person, size: int
    ) -> Iterator[tuple[Sequence[Shift], Sequence[Shift]]]:
        if self._config.chain == 1:
            yield (shift,), ()
            return
        theirs = self._unmoved(taker, giver)
        if size == 1:
            yield from (((shift,), (each,)) for each in theirs if each.minutes == shift.minutes)
            return
        ours = [each for each in self._unmoved(giver, taker) if each is not shift]
        for one, other in combinations(theirs, 2):
            if shift.minutes not in (one.minutes, other.minutes):
                left = one.minutes + other.minutes - shift.minutes
                yield from (((shift, each), (one, other)) for each in ours if each.minutes == left)

    def _unmoved(self, owner: _Person, taker: _Person) -> list[Shift]:
        own = owner.published.values()
        return [shift for shift in own if self._holder[shift] is owner and taker.suits(shift)]

    def give_days_off(self) -> None:
        for person in self._people:
            for day in range(self._config.days):
                if _is_spare(person, day) and self._rng.random() < self._config.tightness:
                    person.off.add(day)

    def close_shortcuts(self) -> None:
        """Breaks chains of equal shifts that are shorter than planted, leaving near misses."""
        alike: dict[int, list[Shift]] = {}
        for shift in self._publisher:
            alike.setdefault(shift.minutes, []).append(shift)
        for struck in self._struck:
            for _ in range(MOST_SHORTCUTS_CLOSED):
                links = self._shortcut(struck, alike[struck.minutes])
                if not any(self._bar(self._publisher[own], shift) for shift, own in links):
                    break

    def _shortcut(self, struck: Shift, alike: list[Shift]) -> list[tuple[Shift, Shift]]:
        """Pairs of a shift and the one that its taker hands on, last first."""
        paths, seen = deque([[struck]]), set()
        while paths and len(path := paths.popleft()) < self._config.chain:
            shift = path[-1]
            for own in alike:
                taker = self._publisher[own]
                if own in seen or taker is self._publisher[shift] or not taker.suits(shift):
                    continue
                if _fits(taker.published, shift, (own,)):
                    if own is struck:
                        return list(pairwise([*path, struck]))[::-1]
                    seen.add(own)
                    paths.append([*path, own])
        return []

    def _bar(self, person: _Person, shift: Shift) -> bool:
        """Puts the shift out of the person's reach, if that leaves both rosters whole."""
        if _is_spare(person, shift.day):
            person.off.add(shift.day)
            return True
        for skill in self._publisher[shift].skills:
            if skill in self._holder[shift].skills and skill not in person.skills:
                shift.skill = skill
                return True
        return False


def _is_spare(person: _Person, day: int) -> bool:
    return day not in person.published and day not in person.repaired


def _roster(
    people: list[_Person], config: DisruptedConfig, rng: Random
) -> tuple[Roster, list[Assignment]]:
    employees = tuple(
        Employee(
            index,
            numbered("emp", index),
            name,
            person.skills,
            tuple(int(day not in person.off) for day in range(config.days)),
            WEEK * DAY,
            " or ".join(person.periods) if config.rotation in (1, 2) else None,
        )
        for index, (person, name) in enumerate(
            zip(people, generator.names(len(people), rng), strict=True)
        )
    )
    published = [(n, shift) for n, each in enumerate(people) for shift in each.published.values()]
    # Shifts are numbered by time, with ties at random, so no id hints at its holder.
    published.sort(key=lambda assignment: assignment[1].start + rng.random())
    shifts = tuple(generator.number(shift, n) for n, (_, shift) in enumerate(published))
    problem = RosterProblem(
        calendar_from_monday(config.days), employees, shifts, _rules(config), max_spread=0
    )
    repaired = [(n, shift) for n, each in enumerate(people) for shift in each.repaired.values()]
    return Roster(problem, published), sorted(repaired, key=lambda each: by_start(each[1]))


def _rules(config: DisruptedConfig) -> tuple[str, ...]:
    applies = {
        "S1": config.chain > 1,
        "S2": config.rotation in (1, 2),
        "S3": config.rotation > 1,
        "S4": config.days > LONGEST_RUN,
    }
    return ("H1", "H2", "H4", *(rule for rule, on in applies.items() if on))
