"""`daywork.ToolSession`, and that the interfaces built on it agree."""

import pytest
import requests

import daywork
from daywork.core.registry import get_spec
from daywork.evaluation.replay import first_difference
from daywork.training import environment_factory
from support.episodes import actions_of, call_of, every_env


def calls_of(env, task_id):
    return [call_of(env, action) for action in actions_of(env, task_id)]


@every_env
def test_a_server_plays_as_this_process_does_and_the_record_replays(url, env):
    task_id = get_spec(env).default_tasks[0]
    with (
        daywork.ToolSession(env, task_id=task_id, seed=1) as here,
        daywork.ToolSession(env, url, task_id=task_id, seed=1) as there,
    ):
        assert here.opening == there.opening != ""
        for call in calls_of(env, task_id):
            assert first_difference(there.record()) is None
            assert not here.done and here.call(*call) == there.call(*call)
        assert here.done and here.record() == there.record()
        assert first_difference(here.record()) is None


@pytest.mark.parametrize("options", [{}, {"index": 7, "split": "test"}, {"task_id": " EASY"}])
def test_the_record_names_the_problem_however_it_was_picked(options):
    session = daywork.ToolSession("task_manager", **options)
    session.call("add", '{"title": "A"}')
    assert first_difference(session.record()) is None


@pytest.mark.parametrize(
    ("name", "arguments", "steps"),
    [("Take_Break", {"reasoning": ""}, 1), ("nap", {}, 0), ("focus", {"minutes": "long"}, 0)],
)
def test_every_interface_answers_a_call_alike(url, name, arguments, steps):
    session = daywork.ToolSession("focus", task_id="task_1", seed=1)
    expected = session.call(name, arguments)
    assert session.observation.step_count == steps and (session.error is None) == bool(steps)

    chat = daywork.ToolSession("focus", task_id="task_1", seed=1)
    call = {"id": "1", "function": {"name": name, "arguments": arguments}}
    chat.reply({"role": "assistant", "tool_calls": [call]})
    assert chat.messages[-1] == {"role": "tool", "tool_call_id": "1", "content": expected}

    rollout = environment_factory()["focus"]()
    rollout.reset(task_id="task_1", seed=1)
    assert rollout._call(name, arguments) == expected

    with requests.Session() as http:
        http.post(f"{url}/focus/reset", json={"task_id": "task_1", "seed": 1, "view": "text"})
        params = {"name": name, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = http.post(f"{url}/focus/mcp", json=message).json()["result"]
    assert (result["content"][0]["text"], result["isError"]) == (expected, not steps)


def test_a_call_after_the_end_is_neither_paid_nor_recorded():
    session = daywork.ToolSession("task_manager", task_id="easy")
    session.call("add", {"title": "A"})
    session.call("submit")
    record = session.record()
    assert session.call("add", {"title": "B"}) == session.error == "The episode is over."
    assert (session.reward, session.record()) == (0, record)
