"""Checks that the briefs can be read: exports some without answers, and scores a reader's.

python benchmarks/read_briefs.py export briefs.txt
python benchmarks/read_briefs.py score briefs.answers.json
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork_task_manager.spec import SPEC
from daywork_task_manager.tasks.brief.game import BriefGame
from daywork_task_manager.tasks.brief.titles import subject_key

BRIEFS = 10
FIELDS = ("priority", "deadline", "depends_on", "duration_days")
INSTRUCTIONS = """\
Below are {count} briefs, each exactly as an agent sees it. Do not play them. From this file alone,
work out each brief's tasks as they stand after its last message, and write one JSON object to
{answers}

Its keys are the briefs' numbers. Each value lists the tasks that are yours to do, and no others:

{{"0": [{{"title": "Exact title", "priority": "High", "deadline": "2026-04-15",
        "depends_on": ["Another title"], "duration_days": 3}}, ...], "1": [...], ...}}

priority is "Low", "Normal" or "High". deadline is YYYY-MM-DD, or "none". depends_on may be [].
"""


def episode(seed: int) -> Episode:
    return Episode(SPEC, ResetOptions(task_id="brief", split="test", seed=seed, view="text"))


def export(path: Path) -> None:
    parts = [INSTRUCTIONS.format(count=BRIEFS, answers=path.with_suffix(".answers.json"))]
    for seed in range(BRIEFS):
        parts.append(f"===== Brief {seed} =====\n{episode(seed).observation()['text']}\n")
    path.write_text("\n".join(parts), encoding="utf-8")


def judge(seed: int, answers: list[dict[str, Any]]) -> Iterator[tuple[str, str, bool]]:
    """Each fact: its task, its kind, and whether it was read rightly. A decoy is a wrong title."""
    game = episode(seed).game
    assert isinstance(game, BriefGame)
    given: dict[str, Any] = {subject_key(answer["title"]): answer for answer in answers}
    for job in game.problem.jobs:
        answer = given.pop(subject_key(job.title), None)
        yield job.title, "title", answer is not None
        wrong = list(FIELDS) if answer is None else game.mistakes(answer, job)
        if answer is not None and answer["duration_days"] != job.duration:
            wrong.append("duration_days")
        yield from ((job.title, field, field not in wrong) for field in FIELDS)
    yield from ((answer["title"], "title", False) for answer in given.values())


def score(path: Path) -> None:
    answers = json.loads(path.read_text(encoding="utf-8"))
    right: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for seed in range(BRIEFS):
        for title, kind, is_right in judge(seed, answers.get(str(seed), [])):
            asked[kind] += 1
            right[kind] += is_right
            if not is_right:
                print(f"Brief {seed}: wrong {kind} for {title}")
    for kind in asked:
        print(f"{kind}: {right[kind]} of {asked[kind]}")
    print(f"All facts: {right.total()} of {asked.total()} ({right.total() / asked.total():.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Export test briefs, or score a reading of them.")
    parser.add_argument("command", choices=["export", "score"])
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    (export if arguments.command == "export" else score)(arguments.file)
