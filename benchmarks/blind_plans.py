"""The best script that reads no number, at a low level of `plan`: chosen on `train`, run on `test`.

python benchmarks/blind_plans.py LEVEL FOLDER writes a run for `daywork compare`.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import permutations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from daywork import ToolSession
from daywork.evaluation.folder import open_run
from daywork.evaluation.plan import make_plan
from daywork.evaluation.player import Played

TRAIN_SEEDS, TEST_SEEDS = 1000, 200


class Line(NamedTuple):
    title: str
    # "day" or "days". It gives away a part of the duration.
    unit: str


# Its list, and the score of every order.
Problem = tuple[list[Line], dict[tuple[Line, ...], float]]
Script = tuple[str, tuple[int, ...]]


def start(level: int, split: str, seed: int) -> tuple[ToolSession, list[Line]]:
    session = ToolSession("task_manager", task_id="plan", level=level, split=split, seed=seed)
    return session, [Line(*found) for found in re.findall(r'"(\w+)": \d (days?)', session.opening)]


def every_order(level: int, split: str, seed: int) -> Problem:
    _, lines = start(level, split, seed)
    scores = {}
    for order in permutations(lines):
        session, _ = start(level, split, seed)
        session.call("complete", {"titles": [line.title for line in order]})
        scores[order] = session.score
    return lines, scores


def main(level: int, folder: Path) -> None:
    # Titles get their ranks from seeds of their own, or that rule would win by memory.
    problems = [every_order(level, "train", seed) for seed in range(2 * TRAIN_SEEDS)]
    places = defaultdict(list)
    for _, scores in problems[TRAIN_SEEDS:]:
        for place, line in enumerate(max(scores, key=scores.__getitem__)):
            places[line.title].append(place)
    ranks = {title: fmean(each) for title, each in places.items()}
    keys: dict[str, Callable[[Line], Any]] = {
        "the list": lambda line: 0,
        "title": lambda line: line.title,
        "title backwards": lambda line: line.title[::-1],
        "title's length": lambda line: len(line.title),
        "title's usual place": lambda line: ranks[line.title],
        "day before days": lambda line: line.unit,
    }

    def order(script: Script, lines: list[Line]) -> tuple[Line, ...]:
        ranked = sorted(lines, key=keys[script[0]])
        return tuple(ranked[place] for place in script[1])

    def mean(script: Script, played: list[Problem]) -> float:
        return fmean(scores[order(script, lines)] for lines, scores in played)

    scripts = [(key, each) for key in keys for each in permutations(range(len(problems[0][0])))]
    best = max(scripts, key=lambda script: mean(script, problems[:TRAIN_SEEDS]))

    plan = make_plan(task="plan", episodes=TEST_SEEDS, options={"level": level})
    records = []
    for job in plan:
        session, lines = start(level, "test", job.seed)
        session.call("complete", {"titles": [line.title for line in order(best, lines)]})
        records.append(session.record("script"))
    with open_run(folder, {"agent": "script", "episodes": TEST_SEEDS, "tasks": plan.tasks}) as run:
        run.add(*Played.of(records))
    test = [every_order(level, "test", seed) for seed in range(TEST_SEEDS)]
    print(f"Best of {len(scripts)} on train: sort by {best[0]}, then take {best[1]}.")
    luckiest = max(mean(script, test) for script in scripts)
    print(f"On test it scores {mean(best, test):.3f}, and the luckiest of all {luckiest:.3f}.")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
