"""Solves OR-Library's weighted tardiness instances as task lists, and plays each order."""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from threading import Event

import daywork
from daywork.files.source import Source
from daywork_task_manager.own.planner import TaskListPlanner

JOBS = 40
TODAY = date(2027, 1, 4)


def write_task_lists(data: Path, folder: Path) -> Iterator[tuple[Path, int]]:
    """Each instance as a CSV file, with its published cost."""
    numbers = iter(map(int, (data / "wt40.txt").read_text().split()))
    for number, published in enumerate((data / "wtopt40.txt").read_text().split(), 1):
        durations, weights, dues = ([next(numbers) for _ in range(JOBS)] for _ in range(3))
        path = folder / f"{number}.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["title", "duration_days", "weight", "deadline"])
            for job in range(JOBS):
                # A job due at time d must be done by the end of the day before day d.
                deadline = TODAY + timedelta(dues[job] - 1)
                writer.writerow([f"Job {job}", durations[job], weights[job], deadline])
        yield path, int(published)


def solve_and_play(path: Path, seconds: float) -> tuple[float, float]:
    """The cost that `solve` reports, and the environment's cost for the same order."""
    planner = TaskListPlanner()
    instance = planner.read(Source(path, TODAY))
    report = planner.solve(instance, seconds, lambda cost: None, Event())
    actions = [{"command": "complete", "title": title} for title in report.extra["order"]]
    last = daywork.make("task_manager").reset(instance=instance.model_dump(), replay=actions)
    return report.objective, last.grade.breakdown["cost"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with wt40.txt and wtopt40.txt")
    parser.add_argument("--seconds", type=float, default=2.0)
    args = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for path, published in write_task_lists(args.data, Path(folder)):
            found, played = solve_and_play(path, args.seconds)
            results.append((found, played, published))
            if not found == played == published:
                print(
                    f"Instance {path.stem}: found {found}, played {played}, published {published}"
                )
    print(f"At the published cost: {sum(f == p for f, _, p in results)} of {len(results)}")
    print(f"Below it: {sum(f < p for f, _, p in results)}")
    print(f"The same cost when played: {sum(f == played for f, played, _ in results)}")


if __name__ == "__main__":
    main()
