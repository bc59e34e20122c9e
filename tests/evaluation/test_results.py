"""The models' runs in `results/`, and the tables made from them."""

import subprocess
import sys

import pytest

from support.evaluation import daywork
from support.processes import ROOT

RUNS = sorted(file.parent for file in ROOT.glob("results/**/episodes.jsonl"))


@pytest.mark.parametrize("run", RUNS, ids=lambda run: run.name)
def test_a_kept_run_replays(run):
    assert daywork("replay", run) == 0


@pytest.mark.slow
def test_the_tables_take_a_run_that_mixes_levels(tmp_path):
    mixed = tmp_path / "results" / "mixed"
    mixed.mkdir(parents=True)
    for level, episodes in ((1, 2), (3, 1)):
        run = tmp_path / str(level)
        command = ("--task", "task_3", "--level", level, "--episodes", episodes, "--out", run)
        daywork("eval", "--agent", "oracle", *command)
        with (mixed / "episodes.jsonl").open("ab") as file:
            file.write((run / "episodes.jsonl").read_bytes())
    script = [sys.executable, ROOT / "benchmarks/results.py", "--seeds", "0"]
    printed = subprocess.check_output([*script, "--results", mixed.parent], text=True)
    assert "| oracle | 1.00 (2) | – | 1.00 (1) | – |" in printed
