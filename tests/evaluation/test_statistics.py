"""Intervals, pass^k and paired comparisons."""

from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork.agents.lookup import get_agent
from daywork.evaluation.estimates import Estimate, estimate, pass_hat, t_quantile
from daywork.evaluation.plan import make_plan
from daywork.evaluation.player import Work
from daywork.evaluation.runs import Job, encode, outcome_of
from daywork.evaluation.summary import summarise
from support.evaluation import daywork, figures

scores = st.lists(st.floats(0, 1), min_size=2, max_size=20)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    """`compare` writes its page under the current folder."""
    monkeypatch.chdir(tmp_path)


def record(seed, score, task="task_1", rollout=0, **changes):
    work = Work(get_agent("greedy"), make_plan("focus"))
    lost = work.lost(Job("focus", task, seed, rollout), "outage")
    scored = {} if score is None else {"score": score, "passed": score == 1, "error": None}
    return lost | scored | changes


def write(folder, records):
    folder.mkdir()
    (folder / "episodes.jsonl").write_bytes(b"".join(map(encode, records)))
    return folder


@pytest.mark.parametrize(("degrees", "t"), [(1, 12.706), (5, 2.571), (9, 2.262), (99, 1.984)])
def test_t_matches_the_published_table(degrees, t):
    assert t_quantile(degrees) == pytest.approx(t, abs=0.001)


@pytest.mark.parametrize("sizes", [(5,), (30,), (8, 20, 40)])
def test_the_interval_covers_the_true_mean_19_times_in_20(sizes):
    rng = Random(0)
    found = [
        estimate([[rng.gauss(0.5, n / 400) for _ in range(n)] for n in sizes]) for _ in range(2000)
    ]
    assert 0.935 < fmean(each.low <= 0.5 <= each.high for each in found) < 0.965


@given(st.lists(scores, min_size=1, max_size=4))
def test_an_interval_holds_its_mean_and_stays_on_the_scale(groups):
    found = estimate(groups)
    assert 0 <= found.low <= found.mean <= found.high <= 1


def test_one_seed_gives_no_interval():
    assert estimate([[0.5]]) == Estimate(0.5, None, None)


@given(st.lists(st.booleans(), min_size=3, max_size=8), st.integers(1, 3))
def test_pass_hat_k_is_the_share_of_k_subsets_that_all_pass(passes, k):
    assert pass_hat([passes], k) == pytest.approx(fmean(map(all, combinations(passes, k))))


@given(scores)
def test_repeated_rollouts_and_lost_episodes_change_no_estimate(values):
    plan = make_plan(task="task_1", rollouts=3)
    once = [record(seed, score) for seed, score in enumerate(values)]
    more = [each | {"rollout": 1} for each in once] + [record(0, None, rollout=2), record(99, None)]
    a, b = (summarise(plan, list(map(outcome_of, run))) for run in (once, once + more))
    assert a.headline.score == b.headline.score


def test_tasks_weigh_the_same_and_a_task_with_no_score_leaves_no_headline():
    uneven = [record(0, 1.0), record(1, 1.0), record(2, 1.0), record(0, 0.0, "task_2")]

    def headline(last):
        return summarise(make_plan("focus"), list(map(outcome_of, [*uneven, last]))).headline.score

    assert headline(record(0, 0.5, "task_3")).mean == 0.5
    assert headline(record(0, None, "task_3")) is None


def test_pairing_shows_a_small_gain_among_problems_that_differ_widely(tmp_path, capsys):
    base = [0.1, 0.3, 0.5, 0.7, 0.2, 0.8, 0.9]
    a = write(tmp_path / "a", [record(seed, score) for seed, score in enumerate(base)])
    gains = [0.11, 0.32, 0.53, 0.72, 0.22, 0.82, None]
    b = [record(seed, score, options={"view": "text"}) for seed, score in enumerate(gains)]
    b = write(tmp_path / "b", reversed(b))
    found = figures(capsys, "compare", a, b)
    expected = {"mean": 0.02, "low": 0.0134, "high": 0.0266}
    assert found["headline"]["difference"] == pytest.approx(expected, abs=1e-4)
    assert (found["headline"]["b_wins"], found["only_in_a"], found["only_in_b"]) == (6, 1, 0)
    better = "greedy (b) is better"
    for runs, verdict in (((a, b), better), ((b, a), better), ((a, a), "no clear")):
        assert daywork("compare", *runs) == 0
        assert verdict in capsys.readouterr().out


def test_two_lucky_pairs_give_no_verdict(tmp_path, capsys):
    a, b = (write(tmp_path / str(s), [record(0, s), record(1, s)]) for s in (0, 1))
    assert daywork("compare", a, b) == 0
    assert "too few pairs" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"split": "train"}, "splits"),
        ({"version": 99}, "task versions"),
        ({"options": {"config": {"days": 2}}}, "configs"),
    ],
)
def test_runs_on_other_problems_are_not_compared(tmp_path, capsys, change, named):
    a, b = write(tmp_path / "a", [record(0, 1)]), write(tmp_path / "b", [record(0, 1, **change)])
    assert daywork("compare", a, b) == 2
    assert named in capsys.readouterr().err


def test_ties_do_not_count_towards_a_verdict(tmp_path, capsys):
    a = write(tmp_path / "a", [record(seed, 0) for seed in range(6)])
    b = write(tmp_path / "b", [record(seed, min(seed, 1)) for seed in range(6)])
    assert daywork("compare", a, b) == 0
    assert "too few pairs differ" in capsys.readouterr().out
