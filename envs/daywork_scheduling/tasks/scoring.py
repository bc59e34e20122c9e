"""How good a roster is.

Credit goes only to legal assignments, while faults are counted on all of them. So taking away an
assignment that breaks a hard rule can never lower a score.
"""

from operator import mul
from typing import NamedTuple

from daywork_scheduling.world.problem import HOUR
from daywork_scheduling.world.roster import Roster

# A soft violation of one employee's costs this share of a place.
SOFT_COST = 0.5
HARD_FACTOR = 0.7
# Hours of spread past S1's limit at which fairness is halved.
HALVING_SPREAD = 12 * HOUR
GATE, GATE_FACTOR = 0.75, 0.9
# In the order of `Breakdown`, whose first parts are the gated ones.
PERCENT_WEIGHTS, GATED_PARTS = (15, 25, 20, 5, 35), 4

# Points of damage.
UNCOVERED_DAMAGE, SOFT_DAMAGE, HOUR_DAMAGE = 15, 5, 1
EXTRA_CHANGE_COST = 0.05


class Breakdown(NamedTuple):
    """Each part is 0 for an empty roster and 1 for a perfect one."""

    coverage_score: float
    fairness_score: float
    constraint_score: float
    demand_score: float
    preference_score: float


class Grading(NamedTuple):
    """How a task turns the breakdown into a score."""

    # The weighted mean is multiplied by coverage to this power.
    coverage_power: int = 0
    # Whether one weak part sets the score.
    gated: bool = False


def breakdown(roster: Roster) -> Breakdown:
    covered, places = roster.covered_places, roster.places
    coverage = covered / places
    kept = covered - SOFT_COST * roster.personal_soft_count()
    liked = covered - roster.count("S2")
    return Breakdown(
        coverage,
        coverage * _evenness(roster, coverage),
        kept / places * HARD_FACTOR**roster.hard_count if kept > 0 else 0.0,
        roster.covered_demand / roster.demand,
        liked / places if liked > 0 else 0.0,
    )


def weighted_mean(parts: Breakdown) -> float:
    total: float = sum(map(mul, PERCENT_WEIGHTS, parts))
    return total / 100


def score(parts: Breakdown, hard_count: int, grading: Grading) -> float:
    if grading.gated and (lowest := min(parts[:GATED_PARTS])) < GATE:
        return GATE_FACTOR * lowest
    mean = weighted_mean(parts)
    return mean * parts.coverage_score**grading.coverage_power * HARD_FACTOR**hard_count


def damage(roster: Roster, fewest: int) -> float:
    """How far a roster is from perfect, in points that add up across separate faults.

    While S1 is broken, hours count against the published range, which begins at `fewest` minutes.
    """
    outside = 0
    if roster.excess_spread():
        most = fewest + roster.problem.max_spread
        for minutes, people in roster.workloads.items():
            if minutes > most:
                outside += (minutes - most) * people
            elif minutes < fewest:
                outside += (fewest - minutes) * people
        for row in roster.illegal_rows:
            outside += min(fewest, row.minutes) - min(fewest, row.legal_minutes)
    return (
        UNCOVERED_DAMAGE * (roster.places - roster.covered_places)
        + SOFT_DAMAGE * roster.personal_soft_count()
        + HOUR_DAMAGE * outside / HOUR
    )


def _evenness(roster: Roster, coverage: float) -> float:
    if "S1" not in roster.rules:
        return 1.0
    # Hours are easy to keep even while shifts are left open, so coverage counts again.
    return coverage / (1 + roster.excess_spread() / HALVING_SPREAD)
