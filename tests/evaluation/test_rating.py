"""`--level`, and the ratings of `--level auto`."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork.agents.lookup import OracleAgent
from daywork.core.registry import select_tasks
from daywork.evaluation.evaluate import evaluate
from daywork.evaluation.plan import make_plan
from daywork.evaluation.rating import Result, next_levels, rate
from daywork.evaluation.scale import Scale
from daywork.evaluation.tables import rating_and_interval
from support.evaluation import daywork, figures, records_of
from support.ratings import accuracy, simulated_rating
from support.scripted_model import says

LADDER = "task_manager/plan"
AUTO = ("eval", "--task", LADDER, "--level", "auto")
results = st.lists(st.builds(Result, st.integers(1, 10), st.booleans()), min_size=1, max_size=40)


class Reaches(OracleAgent):
    """Passes up to level `top`, gives up above it, and loses the episodes of `lost_seeds`."""

    def __init__(self, top, lost_seeds=()):
        self.top, self.lost_seeds = top, lost_seeds

    def play(self, recording, rng):
        if recording.options["seed"] in self.lost_seeds:
            raise ConnectionError("down")
        if recording.options["level"] > self.top:
            recording.gave_up = "too hard"
        else:
            super().play(recording, rng)


def rated(agent, folder, episodes=None):
    plan = make_plan(task=LADDER, episodes=episodes, options={"level": "auto"})
    return evaluate(agent, plan, folder, scale=Scale(workers=1))


def levels_in(folder):
    return [record["options"]["level"] for record in records_of(folder)]


def test_simulated_agents_are_rated_within_a_level_nine_times_in_ten():
    near, covered = accuracy([1 + 9 * n / 149 for n in range(150)], 3, Random(0))
    assert near >= 0.9 and covered >= 0.9


@pytest.mark.parametrize(("truth", "said"), [(-20, "below 1"), (30, "above 10")])
def test_an_agent_off_the_ladder_gets_no_number(truth, said):
    assert rating_and_interval(simulated_rating(truth, 3, Random(0)))[0] == said


@given(results, st.integers(1, 10))
def test_a_pass_never_leads_lower_than_a_failure(before, level):
    passed, failed = ([*before, Result(level, won)] for won in (True, False))
    assert 1 <= next_levels(failed)[0] <= next_levels(passed)[0] <= 10
    assert rate(failed).level <= rate(passed).level
    assert rate(passed) == rate(passed[::-1])


def test_a_run_finds_the_level_and_shows_no_mean(tmp_path):
    summary = rated(Reaches(4), tmp_path)
    [task] = summary.tasks
    assert task.episodes == 30 and 4 < task.rating.level < 5
    assert task.score is None and summary.headline.score is None
    page = (tmp_path / "report.html").read_text()
    assert "Score against level" in page and "Pass rate" not in page
    assert daywork("replay", tmp_path) == 0


def test_a_run_that_is_killed_or_extended_plays_the_same_levels(tmp_path):
    whole, cut = tmp_path / "whole", tmp_path / "cut"
    rated(Reaches(4), whole, 14)
    rated(Reaches(4), cut, 8)
    lines = (cut / "episodes.jsonl").read_bytes().splitlines(keepends=True)
    (cut / "episodes.jsonl").write_bytes(b"".join([*lines[:3], lines[5], lines[4][:50]]))
    rated(Reaches(4), cut, 14)
    assert records_of(cut) == records_of(whole)


def test_a_lost_episode_is_neither_a_failure_nor_the_end(tmp_path):
    summary = rated(Reaches(4, lost_seeds={0, 1, 2, 7}), tmp_path, 15)
    assert (summary.lost, summary.tasks[0].episodes) == (4, 11)
    assert levels_in(tmp_path)[:3] == levels_in(tmp_path)[3:6]
    assert rated(Reaches(4), tmp_path, 15).complete and len(levels_in(tmp_path)) == 15


def test_concurrency_changes_no_level(url, tmp_path, capsys):
    command = (*AUTO, "--agent", "greedy", "--episodes", 9)
    one = figures(capsys, *command, "--workers", 1, "--out", tmp_path / "one")
    many = figures(capsys, *command, "--url", url, "--out", tmp_path / "many")
    assert one == many and one["tasks"][0]["rating"]
    assert levels_in(tmp_path / "one") == levels_in(tmp_path / "many")


def test_a_token_limit_stops_a_rating_and_a_higher_one_ends_it(model, tmp_path, capsys):
    model.replies = [says("No idea.")]
    command = (*AUTO, "--agent", "llm", "--episodes", 9, "--out", tmp_path)
    assert daywork(*command, "--max-total-tokens", 150) == 1
    said = capsys.readouterr().err
    assert "at level 10. Estimate" in said and "raise it" in said
    [task] = figures(capsys, *command)["tasks"]
    assert (task["episodes"], task["rating"]["beyond"]) == (9, "below 1")


def test_compare_rates_each_run_on_all_its_episodes(tmp_path, capsys):
    runs = [tmp_path / "low", tmp_path / "high"]
    own = [rated(Reaches(top), run, 12).tasks[0] for top, run in zip((2, 5), runs, strict=True)]
    found = figures(capsys, "compare", *runs, "--out", tmp_path / "both.html")
    levels = [run["ladders"][LADDER]["rating"]["level"] for run in found["runs"]]
    assert levels == [task.rating.level for task in own] and levels[0] < levels[1]
    assert (tmp_path / "both.html").read_text().count('class="rating ') == 2


def test_a_level_selects_the_ladders(tmp_path, capsys):
    command = ("eval", "--agent", "random", "--level", 1, "--episodes", 2, "--out", tmp_path)
    names = [task["name"] for task in figures(capsys, *command)["tasks"]]
    assert names == [f"{spec.name}/{task.id}" for spec, task in select_tasks() if task.levels]
    assert set(levels_in(tmp_path)) == {json.loads((tmp_path / "run.json").read_text())["level"]}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("eval", "--agent", "greedy", "--task", "easy", "--level", "auto"), "easy has no levels"),
        (("audit", "--task", "easy", "--level", 2), "easy has no levels"),
        (("mcp", "--env", "focus", "--task", "task_1", "--level", 2), "task_1 has no levels"),
        (("train", "--model", "m", "--task", "easy", "--level", 2), "easy has no levels"),
        ((*AUTO, "--agent", "greedy", "--rollouts", 2), "raise --episodes"),
    ],
)
def test_a_level_that_cannot_be_played_is_one_error(arguments, said, capsys):
    assert daywork(*arguments) == 2 and said in capsys.readouterr().err
