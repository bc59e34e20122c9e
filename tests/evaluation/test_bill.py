"""What a model's run costs, and what its lines store."""

import json

import pytest

from daywork import ToolSession
from daywork.evaluation.replay import first_difference
from support.evaluation import daywork, figures, records_of, running
from support.processes import eventually
from support.scripted_model import calls, fails

ADDS, LISTS = calls(("add", {"title": "A"})), calls(("list", {}))


def test_the_providers_figures_are_kept(model, command, capsys, tmp_path):
    usage = LISTS[1]["usage"] | {"cost": 0.5, "prompt_tokens_details": {"cached_tokens": 4}}
    usage["completion_tokens_details"] = {"reasoning_tokens": 1}
    model.replies = [(200, LISTS[1] | {"usage": usage, "model": "dated"})]
    found = figures(capsys, *command, "--reasoning-effort", "low")
    asked = len(model.requests)
    bill = [found[name] for name in ("requests", "cached_tokens", "reasoning_tokens", "cost")]
    assert bill == [asked, 4 * asked, asked, asked / 2] and found["served_models"] == ["dated"]
    assert model.requests[0]["reasoning_effort"] == "low"
    assert records_of(tmp_path)[0]["tools"] == model.requests[0]["tools"]


def test_lost_episodes_stay_on_the_bill(model, command, capsys):
    model.replies = [ADDS, fails(503)]
    assert figures(capsys, *command)["lost"] == 6
    model.replies, model.requests = [LISTS], []
    assert figures(capsys, *command)["prompt_tokens"] == 10 * (1 + len(model.requests))


@pytest.mark.slow
def test_a_killed_episode_stays_on_the_bill(model, command, capsys):
    model.replies, model.answer_headers = [ADDS, fails(503)], {"Retry-After": "60"}
    with running(*command, "--concurrency", 1, "--retries", 1):
        eventually(lambda: len(model.requests) == 2)
    model.replies, model.requests = [LISTS], []
    assert figures(capsys, *command)["requests"] == 1 + len(model.requests)


def test_a_token_limit_stops_the_run_and_a_higher_one_ends_it(model, command, capsys):
    model.replies = [ADDS]
    assert daywork(*command, "--concurrency", 2, "--max-total-tokens", 30) == 1
    said = capsys.readouterr().err
    assert "Estimate: about" in said and "raise it" in said
    assert (asked := len(model.requests)) in (3, 4)
    assert daywork(*command, "--max-total-tokens", 30) == 1 and len(model.requests) == asked
    found = figures(capsys, *command, "--max-total-tokens", 10**6)
    assert (found["headline"]["episodes"], found["requests"]) == (6, len(model.requests))


def test_a_limit_is_not_ignored_when_the_endpoint_counts_nothing(model, command, capsys):
    model.replies = [(200, ADDS[1] | {"usage": None})]
    assert daywork(*command, "--concurrency", 1, "--max-total-tokens", 30) == 1
    assert len(model.requests) == 1 and "counts no tokens" in capsys.readouterr().err


def test_an_abandoned_episode_has_a_grade_that_replay_checks():
    session = ToolSession("task_manager", task_id="easy", seed=0)
    answer = session.call("complete", {"title": "No such task"})
    record = json.loads(json.dumps(session.record()))
    assert (record["texts"], record["refusals"]) == ([session.opening, answer], 1)
    assert record["grade"]["explanation"] and first_difference(record) is None
    for change in (
        {"grade": record["grade"] | {"explanation": []}},
        {"texts": []},
        {"refusals": 0},
    ):
        assert next(iter(change)) in first_difference(record | change)
