"""Sick calls and extra shifts for a published roster, each with its shortest repair.

No foresight is needed. A perfect roster keeps everyone in their preferred period, and each
disruption strikes a different period. Only S1 links the periods, and the staff of the last period
fix its range of hours. So any perfect repair of one disruption makes no later one longer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random

from daywork_scheduling.tasks import generator
from daywork_scheduling.tasks.config import DisruptedConfig, RosterConfig
from daywork_scheduling.tasks.disrupted.chains import CHAIN_LENGTHS, ChainSearch
from daywork_scheduling.tasks.scoring import UNCOVERED_DAMAGE, damage
from daywork_scheduling.world.problem import HOUR, Employee, Shift
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow

# How many shifts are tried for each disruption before the roster is built again.
CANDIDATES = 12
# The first disruption is a sick call, and at least one is an extra shift.
EXTRA_SHARE = 2 / 3


@dataclass(frozen=True, slots=True)
class Disruption:
    shift: Shift
    # Who calls in sick on that shift's day. Without one, the shift is an extra one.
    sick: EmployeeRow | None
    # Found from the published roster and this disruption alone.
    repair: list[Handover]
    damage: float


def generate_disrupted(config: RosterConfig, rng: Random) -> tuple[Roster, list[Disruption]]:
    """The published roster, and the disruptions in the order they come."""
    while True:
        roster = Roster(*generator.perfect_roster(config, rng))
        if disruptions := _plant_all(roster, config, rng):
            roster.take_changes()
            return roster, disruptions


def _plant_all(roster: Roster, config: RosterConfig, rng: Random) -> list[Disruption] | None:
    periods = rng.sample(config.periods, len(config.periods))
    teams = [[row for row in roster.rows if row.employee.preferred_period == p] for p in periods]
    with_room = [team for team in teams if _can_absorb_hours(roster, team)]
    teams.sort(key=with_room.__contains__)
    if not with_room or not _span_the_range(roster, teams[-1], []):
        return None
    planted: list[Disruption] = []
    for team in teams:
        extras = sum(not each.sick for each in planted)
        must_be_extra = team is teams[-1] and not extras
        length, disruption = rng.choice(CHAIN_LENGTHS), None
        if must_be_extra or (planted and team in with_room and rng.random() < EXTRA_SHARE):
            index = len(roster.shifts) + extras
            disruption = _plant(_extra_shifts(roster, team, index, config, rng), length)
        if disruption is None and not must_be_extra:
            disruption = _plant(_sick_calls(roster, team, rng), length)
        if disruption is None:
            return None
        planted.append(disruption)
    # With the range held fixed for the last disruption too, its repair is a shortest one.
    earlier = [handover for each in planted[:-1] for handover in each.repair]
    return planted if _span_the_range(roster, list(chain(*teams[:-1])), earlier) else None


def _can_absorb_hours(roster: Roster, team: list[EmployeeRow]) -> bool:
    """An extra shift's chain ends when someone with the fewest hours takes a shortest shift."""
    shifts = (shift for row in team for (shift,) in row.days.values())
    days = {shift.day for shift in shifts if shift.minutes == generator.SHORTEST_HOURS * HOUR}
    return any(row.minutes == roster.fewest_minutes and days - row.days.keys() for row in team)


def _span_the_range(roster: Roster, rows: list[EmployeeRow], handovers: list[Handover]) -> bool:
    """Whether, after the handovers, these people include both ends of S1's range."""
    minutes = {row: row.minutes for row in rows}
    for shift, giver, taker in handovers:
        for row, sign in ((giver, -1), (taker, 1)):
            if row:
                minutes[row] += sign * shift.minutes
    return max(minutes.values()) - min(minutes.values()) == roster.problem.max_spread


def _sick_calls(roster: Roster, team: list[EmployeeRow], rng: Random) -> Iterator[ChainSearch]:
    held = [(shift, row) for row in team for (shift,) in row.days.values()]
    long = [(shift, row) for shift, row in held if shift.minutes > roster.problem.max_spread]
    for shift, row in rng.sample(long, min(len(long), CANDIDATES)):
        yield ChainSearch(roster, team, shift, row)


def _extra_shifts(
    roster: Roster, team: list[EmployeeRow], index: int, config: RosterConfig, rng: Random
) -> Iterator[ChainSearch]:
    period = team[0].employee.preferred_period
    assert period
    for _ in range(CANDIDATES):
        day = rng.randrange(config.days)
        length = rng.randint(generator.SPREAD_HOURS + 1, generator.LONGEST_HOURS)
        shift = generator.new_shift(day, period, length, config.skills, rng)
        yield ChainSearch(roster, team, generator.number(shift, index), None)


def _plant(candidates: Iterator[ChainSearch], length: int) -> Disruption | None:
    """Give a chain's people the skills and days it needs. That may open a shorter one too."""
    for search in candidates:
        planted = next(search.chains(length, strict=False), None)
        if planted is None:
            continue
        for shift, _, taker in planted:
            assert taker
            _enable(taker.employee, shift)
        if repair := search.shortest_repair():
            return Disruption(search.disrupted, search.sick, repair, _damage(search))
    return None


def _enable(employee: Employee, shift: Shift) -> None:
    skills = {*employee.skills, shift.skill}
    # In the usual order, so that a planted skill does not stand out.
    employee.skills = tuple(skill for skill in DisruptedConfig.skills if skill in skills)
    employee.availability = employee.with_day(shift.day, 1)


def _damage(search: ChainSearch) -> float:
    if search.sick is None:
        return UNCOVERED_DAMAGE
    roster, fewest = search.roster, search.roster.fewest_minutes
    roster.remove(search.sick, search.disrupted)
    dealt = damage(roster, fewest)
    roster.assign(search.sick, search.disrupted)
    return dealt
