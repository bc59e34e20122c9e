"""What went wrong in each task of a run, gathered in one pass over its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from daywork.evaluation.runs import outcome_of

WORST_KEPT = 3
REFUSALS, UNUSABLE, EARLY = "refused actions", "unusable replies", "early endings"


class Point(NamedTuple):
    rollout: int
    seed: int
    tokens: int
    score: float


@dataclass
class Findings:
    """Of one task's scored episodes. It holds only a few whole records."""

    points: list[Point] = field(default_factory=list)
    # For each kind of mistake: how many there were, and how many episodes had one.
    counts: Counter[str] = field(default_factory=Counter)
    episodes_with: Counter[str] = field(default_factory=Counter)
    # Format 1 stores neither the grade nor the refusals.
    graded: int = 0
    # Lowest first, each of another seed.
    worst: list[dict[str, Any]] = field(default_factory=list)

    def add(self, record: dict[str, Any]) -> None:
        outcome = outcome_of(record)
        tokens = outcome.prompt_tokens + outcome.completion_tokens
        self.points.append(Point(record["rollout"], record["seed"], tokens, record["score"]))
        grade = record.get("grade") or {}
        self.graded += bool(grade)
        found = Counter[str](grade.get("mistakes", {})) + Counter(
            {
                REFUSALS: outcome.refusals,
                UNUSABLE: outcome.unusable_replies,
                EARLY: int(bool(outcome.gave_up)),
            }
        )
        self.counts.update(found)
        self.episodes_with.update(found.keys())
        if record["score"] < 1 or found or not record["passed"]:
            lowest: dict[int, dict[str, Any]] = {}
            for each in sorted([*self.worst, record], key=_rank):
                lowest.setdefault(each["seed"], each)
            self.worst = list(lowest.values())[:WORST_KEPT]

    def knows(self, kind: str) -> bool:
        return bool(self.graded) or kind in (UNUSABLE, EARLY)


def _rank(record: dict[str, Any]) -> tuple[float, int, int]:
    return record["score"], record["seed"], record["rollout"]


def findings_of(records: Iterable[dict[str, Any]]) -> dict[str, Findings]:
    by_task: dict[str, Findings] = defaultdict(Findings)
    for record in records:
        if record["score"] is not None:
            by_task[f"{record['env']}/{record['task_id']}"].add(record)
    return dict(by_task)
