"""What ten times the problem size costs, in process, where no transport hides the growth."""

import gc
import time
import tracemalloc
from collections.abc import Iterator
from statistics import fmean
from typing import Any
from unittest.mock import patch

import orjson
from harness import print_table, record, reset_options

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec
from daywork_task_manager.tasks.plan import search

SEEDS = range(3)
REPEATS = 3
TEN_TIMES = {
    "scheduling/task_easy": {"employees": 50, "shifts": 50},
    "scheduling/task_medium": {"employees": 80, "shifts": 300},
    "scheduling/task_hard": {"employees": 120, "shifts": 500},
    "scheduling/task_disrupted": {"employees": 120, "shifts": 500},
    "scheduling/task_rota": {"employees": 60},
    "focus/task_1": {"days": 10},
    "focus/task_2": {"days": 10},
    "focus/task_3": {"days": 30},
    "task_manager/plan": {"tasks": 120},
    "task_manager/brief": {"tasks": 80},
    "task_manager/brief_live": {"tasks": 120},
}


class TimedSearch:
    """Stands in for the planning tasks' reference search, to report its time apart."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._search = search.best_order

    def __call__(self, jobs: Any) -> Any:
        start = time.process_time()
        plan = self._search(jobs)
        self.seconds += time.process_time() - start
        return plan


def costs(task: str, seed: int, config: dict[str, Any]) -> tuple[float, float, float, float]:
    """Seconds a text-view step, a reset and its search, and bytes held after it."""
    spec, actions = get_spec(task.split("/")[0]), record(task, seed, config=config)
    options = ResetOptions(**reset_options(task, seed, "text"), config=config)
    steps, resets, searches = [], [], []
    for _ in range(REPEATS):
        with patch.object(search, "best_order", TimedSearch()) as searched:
            start = time.process_time()
            episode = Episode(spec, options)
            resets.append(time.process_time() - start - searched.seconds)
        searches.append(searched.seconds)
        begun = time.process_time()
        for action in actions:
            orjson.dumps(episode.step(action))
        steps.append((time.process_time() - begun) / len(actions))
    tracemalloc.start()
    episode = Episode(spec, options)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(steps), min(resets), min(searches), held


def growth(small: float, large: float) -> str:
    return f"{small:.3g} → {large:.3g} ({large / small:.1f}×)" if small else "–"


def rows() -> Iterator[list[str]]:
    for task, larger in TEN_TIMES.items():
        small, large = (
            map(fmean, zip(*(costs(task, seed, config) for seed in SEEDS), strict=True))
            for config in ({}, larger)
        )
        cells = zip(small, large, (1e6, 1e3, 1e3, 1e-3), strict=True)
        yield [
            f"`{task}`",
            *(growth(a * unit, b * unit) for a, b, unit in cells),
        ]


def run() -> None:
    header = ["Task", "Text step, µs", "Reset, ms", "Reference search, ms", "Memory, KB"]
    print_table("From the default size to ten times that", header, rows())
