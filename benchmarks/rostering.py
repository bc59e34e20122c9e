"""`daywork solve` against one plain CP-SAT model, on Curtois and Qu's benchmark.

    python benchmarks/rostering.py FOLDER [--instances 4 5] [--seconds 60] [--largest-seconds 300]

FOLDER holds Instance1.txt and the like. The two solvers take turns, each in a process of its own,
on the same cores and for the same time. Our time includes stating the problem; the plain model's
starts once it is built. `daywork check` grades every roster.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from daywork.files.source import Source
from daywork_scheduling.own.files.benchmark import read_benchmark

BEST_KNOWN = {
    1: 607,
    2: 828,
    3: 1001,
    4: 1716,
    5: 1143,
    8: 1300,
    10: 4631,
    13: 1348,
    16: 3225,
    20: 4769,
    24: 42463,
}
SMALL, SMALL_SECONDS, LARGEST = (1, 2, 3), 30, 24
CORES = 2
DAYWORK = (sys.executable, "-c", "import sys, daywork.cli; sys.exit(daywork.cli.main())")


class Result(NamedTuple):
    # None where there is no legal roster.
    objective: int | None
    seconds: float
    cpu_seconds: float
    megabytes: int
    output: str


def plain_model(problem: Path, seconds: float, out: Path) -> None:
    """The textbook model: one variable for each employee, day and shift."""
    from ortools.sat.python import cp_model

    given, model = read_benchmark(Source(problem)).root, cp_model.CpModel()
    days, kinds = range(given.days), {kind.id: kind for kind in given.shift_types}
    x = {(w.name, d, k): model.new_bool_var("") for w in given.staff for d in days for k in kinds}
    for worker in given.staff:
        name, works = worker.name, [model.new_bool_var("") for _ in days]
        for day in days:
            model.add_exactly_one(~works[day], *(x[name, day, k] for k in kinds))
        for day in worker.days_off:
            model.add(works[day] == 0)
        for k, kind in kinds.items():
            model.add(sum(x[name, d, k] for d in days) <= worker.max_shifts.get(k, given.days))
            for day in days[1:] if kind.not_followed_by else ():
                barred = (x[name, day, later] for later in kind.not_followed_by)
                model.add_at_most_one(x[name, day - 1, k], *barred)
        minutes = sum(kinds[k].minutes * x[name, d, k] for d in days for k in kinds)
        model.add_linear_constraint(minutes, worker.min_minutes, worker.max_minutes)
        for first in range(given.days - worker.max_run):
            model.add_bool_or([~each for each in works[first : first + worker.max_run + 1]])
        for inside, least in ((works, worker.min_run), ([~w for w in works], worker.min_days_off)):
            for first in days[1:]:
                for later in inside[first + 1 : first + least]:
                    model.add_bool_or(inside[first - 1], ~inside[first], later)
        weekends = [model.new_bool_var("") for _ in days[5::7]]
        for saturday, worked in zip(days[5::7], weekends, strict=True):
            model.add_max_equality(worked, works[saturday : saturday + 2])
        model.add(sum(weekends) <= worker.max_weekends)
    costs = [weight * (1 - x[name, day, k]) for name, day, k, weight in given.on_requests]
    costs += [weight * x[name, day, k] for name, day, k, weight in given.off_requests]
    for day, k, people, under_weight, over_weight in given.cover:
        under, over = model.new_int_var(0, people, ""), model.new_int_var(0, len(given.staff), "")
        model.add(sum(x[w.name, day, k] for w in given.staff) + under - over == people)
        costs.append(under_weight * under + over_weight * over)
    model.minimize(sum(costs))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = CORES
    solver.parameters.subsolvers.append("max_lp")
    if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        with out.open("w", newline="") as file:
            held = (key for key, variable in x.items() if solver.value(variable))
            csv.writer(file).writerows([("name", "day", "shift"), *held])


def measured(problem: Path, *command: object) -> Result:
    """Runs a command that takes `--out`, and grades what it saves."""
    with tempfile.TemporaryDirectory() as folder:
        plan, started = Path(folder, "plan.csv"), time.monotonic()
        arguments = [*map(str, command), "--out", str(plan)]
        with subprocess.Popen(
            arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"failed: {' '.join(arguments)}")
        seconds, objective = time.monotonic() - started, None
        if plan.exists():
            check = subprocess.run(
                [*DAYWORK, "check", problem, plan, "--json"], capture_output=True
            )
            grade = json.loads(check.stdout)
            objective = None if grade["hard_violations"] else grade["objective"]
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Result(objective, seconds, cpu_seconds, usage.ru_maxrss // 1024, output)


def gap(number: int, result: Result) -> float | None:
    return None if result.objective is None else result.objective / BEST_KNOWN[number] - 1


def cells(number: int, result: Result | None) -> str:
    if result is None:
        return " | | "
    found = (
        "none | " if result.objective is None else f"{result.objective} | {gap(number, result):.1%}"
    )
    return f"{found} | {result.seconds:.0f} / {result.cpu_seconds:.0f}"


def compare(args: argparse.Namespace) -> None:
    print(
        "| Instance | Best known | Ours | Gap | Wall / CPU s | Plain | Gap | Wall / CPU s |", end=""
    )
    print(" Proven | Our MB | Load |\n" + "|---" * 11 + "|")
    gaps = []
    for number in args.instances:
        problem = args.folder / f"Instance{number}.txt"
        limits = {**dict.fromkeys(SMALL, SMALL_SECONDS), LARGEST: args.largest_seconds}
        seconds = limits.get(number, args.seconds)
        ours = measured(problem, *DAYWORK, "solve", problem, "--json", "--time-limit", seconds)
        plain, loads = None, [os.getloadavg()[0]]
        if number not in limits:
            plain = measured(problem, sys.executable, __file__, problem, "--seconds", seconds)
            loads.append(os.getloadavg()[0])
            gaps.append((gap(number, ours), gap(number, plain)))
        print(
            f"| {number} | {BEST_KNOWN[number]} | {cells(number, ours)} | {cells(number, plain)} "
            f"| {'yes' if json.loads(ours.output)['optimal'] else 'no'} | {ours.megabytes} "
            f"| {', '.join(f'{load:.1f}' for load in loads)} |",
            flush=True,
        )
    if both := [pair for pair in gaps if None not in pair]:
        our_gap, plain_gap = map(mean, zip(*both, strict=True))
        print(
            f"\nMean gap on the {len(both)} of {len(gaps)} where both found a legal roster: "
            f"ours {our_gap:.1%}, plain {plain_gap:.1%}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="with --out, one instance's file")
    parser.add_argument("--instances", type=int, nargs="+", choices=BEST_KNOWN, default=BEST_KNOWN)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--largest-seconds", type=float, default=300)
    parser.add_argument("--out", type=Path, help="run only the plain model, and save its roster")
    args = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    if args.out:
        plain_model(args.folder, args.seconds, args.out)
    else:
        compare(args)


if __name__ == "__main__":
    main()
