"""What a check found, and the limits that it is held to."""

from dataclasses import dataclass, field
from typing import Any

from daywork.audit.runner import Play

# The limits on means and shares are set for this many seeds.
FULL_SEEDS = 100
ORACLE_MEAN = 0.98
ORACLE_PASS_PERCENT = 99
BLIND_MEAN = 0.25
GREEDY_MEAN = 0.7
RANDOM_MEAN = 0.4
# Lower levels are meant to be easy, so the two limits above do not hold there.
FIRST_CHALLENGING_LEVEL = 3
AGREEMENT = 0.9
# Two scores differ when they are this far apart.
SCORE_GAP = 0.1
# A play this far below another must earn less than it.
RANK_GAP = 0.5
# A field leaks when copying from it closes this share of the gap to the oracle.
LEAK_SHARE = 0.5

# The table's columns, and what each must show.
LIMITS = {
    "deterministic": "yes",
    "oracle": f">={ORACLE_MEAN}",
    "passed": f">={ORACLE_PASS_PERCENT}%",
    "verdict": "yes",
    "sums": "yes",
    "walk-away": "yes",
    "blind": f"<={BLIND_MEAN}",
    "out-earn": "<=0",
    "rank": "<=0",
    "quit": "<=0",
    "stall": "<=0",
    "agree": f">={AGREEMENT:.0%}",
    "greedy": f"<={GREEDY_MEAN}",
    "random": f"<={RANDOM_MEAN}",
    "repeats": "0",
    "leak": f"<{LEAK_SHARE:.0%}",
}


def is_worse(score: float, other: float, gap: float = SCORE_GAP) -> bool:
    return round(other - score, 6) >= gap


@dataclass(frozen=True)
class Finding:
    figure: str = "-"
    breach: str | None = None
    # The plays that show the breach.
    evidence: tuple[Play, ...] = ()
    # Why the check could not run.
    not_run: str | None = None
    # It missed its limit on the few seeds asked for, so this is the figure for `FULL_SEEDS`.
    extended: bool = False


@dataclass
class TaskReport:
    """Plain data, so that it can leave a worker process."""

    name: str
    findings: dict[str, Finding] = field(default_factory=dict)
    # Cheats that could not be tried, and why.
    gaps: list[str] = field(default_factory=list)
    # The evidence of all breaches, as lines of `episodes.jsonl`.
    records: list[dict[str, Any]] = field(default_factory=list)
    cpu_seconds: float = 0.0
