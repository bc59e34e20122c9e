"""`daywork eval --agent llm` against a scripted endpoint."""

from threading import Barrier, Event, Semaphore

import pytest

from daywork.evaluation.evaluate import MOST_LOST_IN_A_ROW
from support.evaluation import SOLVES_EASY, daywork, figures, lines_in, records_of, running
from support.processes import eventually
from support.scripted_model import fails, says

GIVES_UP = says('{"command": "submit"}')


def test_settings_reach_the_endpoint_and_tokens_are_counted(model, command, capsys):
    extra = '{"max_tokens": null, "max_completion_tokens": 9}'
    settings = ("--temperature", 0.7, "--system-prompt", "Be brief.", "--extra-body", extra)
    found = figures(capsys, *command, *settings, "--model", "other")
    assert (found["prompt_tokens"], found["completion_tokens"]) == (60, 12)
    sent = model.requests[0]
    assert (sent["model"], sent["temperature"], sent["max_completion_tokens"]) == ("other", 0.7, 9)
    assert sent["messages"][0]["content"] == "Be brief." and "max_tokens" not in sent


def test_episodes_wait_for_the_model_side_by_side(model, command, url, tmp_path):
    all_six = Barrier(6, timeout=20)
    model.replies = [lambda request: (all_six.wait(), SOLVES_EASY)[1]]
    assert daywork(*command, "--url", url) == 0
    assert daywork("replay", tmp_path) == 0


def test_pass_hat_k_asks_every_rollout_to_pass(model, command, capsys):
    model.replies = [SOLVES_EASY, GIVES_UP, SOLVES_EASY]
    found = figures(capsys, *command, "--episodes", 2, "--rollouts", 2, "--concurrency", 1)
    assert found["headline"]["passes"] == [0.75, 0.5]


def test_an_outage_shows_as_errors_and_only_those_are_played_again(
    model, command, capsys, tmp_path
):
    model.replies = [SOLVES_EASY, SOLVES_EASY, fails(503)]
    found = figures(capsys, *command)
    assert (found["lost"], found["headline"]["score"]["mean"]) == (4, 1)
    assert sum("503" in (record["error"] or "") for record in records_of(tmp_path)) == 4
    model.replies, model.requests = [SOLVES_EASY], []
    assert daywork(*command, "--retries", 3, "--concurrency", 2) == 0
    assert len(model.requests) == 4
    assert [(r["seed"], r["score"]) for r in records_of(tmp_path)] == [(n, 1) for n in range(6)]


def test_a_long_outage_stops_the_run(model, command, capsys):
    model.replies = [fails(401)]
    found = figures(capsys, *command, "--episodes", 1000)
    assert (found["lost"], found["not_played"]) == (MOST_LOST_IN_A_ROW, 1000 - MOST_LOST_IN_A_ROW)
    assert found["headline"]["score"] is None


def test_a_rate_limit_loses_nothing_while_the_endpoint_still_answers(model, command):
    model.replies = [SOLVES_EASY, fails(429), SOLVES_EASY]
    assert daywork(*command, "--concurrency", 1) == 0


def test_a_rate_limit_that_lets_nothing_through_is_an_outage(model, command, capsys):
    model.replies = [fails(429)]
    assert figures(capsys, *command)["lost"] == 6


@pytest.mark.parametrize(
    "change", [("--model", "b"), ("--temperature", 1), ("--on-overflow", "trim")]
)
def test_another_model_or_setting_in_the_same_folder_is_refused(model, command, change):
    assert daywork(*command) == 0
    assert daywork(*command, *change) == 2


def test_a_key_that_the_endpoint_echoes_reaches_no_file_and_no_output(
    model, command, capsys, tmp_path
):
    key = model.env["API_KEY"]
    model.replies = [fails(401, f"bad key {key}"), says(f"Your key is {key}")]
    assert daywork(*command) == 1
    written = "".join([*capsys.readouterr(), *(file.read_text() for file in tmp_path.iterdir())])
    assert "bad key ***" in written and "Your key is ***" in written
    assert key not in written


def test_a_killed_run_ends_with_every_episode_exactly_once(model, command, tmp_path):
    answers, killed = Semaphore(3), Event()

    def answers_three(request):
        if not answers.acquire(blocking=False):
            killed.wait(60)
        return SOLVES_EASY

    model.replies = [answers_three]
    with running(*command):
        eventually(lambda: lines_in(tmp_path) == 3 and len(model.requests) == 6, 60)
        assert daywork(*command) == 2
    killed.set()
    assert daywork(*command) == 0
    assert len(model.requests) == 9
    assert [(r["seed"], r["score"]) for r in records_of(tmp_path)] == [(n, 1) for n in range(6)]
