"""Finds the level at which an agent passes half the problems, and picks the levels to try.

The odds of a pass are taken to fall by one factor with each level. Both that factor and the
rating are unknown, so every pair of them is weighed by how well it explains the results.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from math import exp, log1p
from typing import NamedTuple

from daywork.core.task import TOP_LEVEL

# They reach past both ends of a ladder, so that an agent can be found to be off it.
_RATINGS = [tenths / 10 for tenths in range(-20, 10 * (TOP_LEVEL + 3) + 1)]
_FACTORS = (1.3, 1.6, 2, 3, 5, 10)
# High levels cost more tokens, and may not fit in a small model's context.
_MOST_ABOVE_A_PASS = 3


class Result(NamedTuple):
    level: int
    passed: bool


@dataclass(frozen=True)
class Rating:
    # Cut to the ladder. `beyond` then reads "below 1" or "above 10".
    level: float
    beyond: str | None
    # The 95% interval. An end that runs off the ladder is None.
    low: float | None
    high: float | None


def next_levels(results: Sequence[Result], count: int = 1) -> list[int]:
    """Levels to play side by side, spread over where the rating may be, lowest first."""
    most = max((level for level, passed in results if passed), default=0) + _MOST_ABOVE_A_PASS
    likely = _quantiles(results, [(position + 0.5) / count for position in range(count)])
    return [min(round(_on_the_ladder(rating)), most) for rating in likely]


def rate(results: Sequence[Result]) -> Rating | None:
    if not results:
        return None
    low, level, high = _quantiles(results, (0.025, 0.5, 0.975))
    return Rating(
        _on_the_ladder(level),
        "below 1" if level < 1 else f"above {TOP_LEVEL}" if level > TOP_LEVEL else None,
        None if low < 1 else _on_the_ladder(low),
        None if high > TOP_LEVEL else _on_the_ladder(high),
    )


def _on_the_ladder(rating: float) -> float:
    return float(min(max(rating, 1), TOP_LEVEL))


def _quantiles(results: Sequence[Result], shares: Iterable[float]) -> list[float]:
    fits = [0.0] * (len(_RATINGS) * len(_FACTORS))
    # Sorted, so that not even rounding depends on the order of the results.
    for result, count in sorted(Counter(results).items()):
        fits = [fit + count * more for fit, more in zip(fits, _log_chances(result), strict=True)]
    best = max(fits)
    weights = list(accumulate(exp(fit - best) for fit in fits))
    return [_RATINGS[bisect_left(weights, s * weights[-1]) // len(_FACTORS)] for s in shares]


@cache
def _log_chances(result: Result) -> list[float]:
    sign = 1 if result.passed else -1
    return [
        -log1p(factor ** (sign * (result.level - rating)))
        for rating in _RATINGS
        for factor in _FACTORS
    ]
