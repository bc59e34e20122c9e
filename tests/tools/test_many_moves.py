"""Lists and parallel calls."""

import copy

import pytest

import daywork
from daywork.core.registry import get_spec
from daywork.tools.chats import chat_of
from daywork.tools.session import has_news
from support.episodes import actions_of, every_task, trace


def tasks(*titles):
    return {"tasks": [{"title": title} for title in titles]}


def reply_of(*calls):
    functions = [{"name": name, "arguments": arguments} for name, arguments in calls]
    return {"role": "assistant", "tool_calls": [{"function": each} for each in functions]}


def oracle_chat(env, task_id, seed):
    actions = actions_of(env, task_id, seed, "oracle")
    seen = trace(daywork.make(env), actions, task_id=task_id, seed=seed, view="text")
    moves = [get_spec(env).action_model(**action) for action in actions]
    return actions, chat_of(moves, [each["text"] for each in seen], grouped=True)


@pytest.fixture
def session():
    return daywork.ToolSession("task_manager", task_id="hard", seed=0)


@every_task
@pytest.mark.parametrize("seed", [1, 2])
def test_the_oracles_chat_is_what_a_model_making_its_calls_would_have(env, task_id, seed):
    actions, chat = oracle_chat(env, task_id, seed)
    session = daywork.ToolSession(env, task_id=task_id, seed=seed)
    for message in chat:
        if message["role"] == "assistant":
            session.reply(copy.deepcopy(message))
    assert (session.messages, session.record()["actions"]) == (chat, actions)
    assert sum(session.record()["rewards"]) == pytest.approx(session.score, abs=1e-4)


def test_a_list_is_paid_as_its_steps_are(session):
    session.call("add", tasks("A", "B", "C"))
    rewards = session.record()["rewards"]
    assert len(rewards) == 3 and session.reward == pytest.approx(sum(rewards)) and session.reward


@pytest.mark.parametrize(
    ("second", "steps", "why"), [({"title": "A"}, 2, "a refusal"), ("B", 1, "an error")]
)
def test_a_list_stops_at_the_first_item_that_is_turned_down(session, second, steps, why):
    said = session.call("add", {"tasks": [{"title": "A"}, second, {"title": "C"}, {"title": "D"}]})
    assert said.endswith(f"Stopped at item 2 by {why}. Not done: 3 to 4.")
    assert session.observation.step_count == steps and session.error


def test_calls_behind_a_refusal_wait_and_the_next_reply_does_not(session):
    session.reply(reply_of(("complete", {"titles": ["A"]}), ("add", tasks("A")), ("submit", {})))
    assert [each["content"] for each in session.messages[-2:]] == [
        "Not done: a refusal came first."
    ] * 2
    session.reply(reply_of(("add", tasks("A"))))
    assert (session.observation.step_count, session.done) == (2, False)


@pytest.mark.parametrize("arguments", [{"tasks": []}, {"tasks": "A"}, tasks("A") | {"title": "B"}])
def test_a_list_that_is_none_uses_no_step(session, arguments):
    assert "a list" in session.call("add", arguments)
    assert session.observation.step_count == 0


def test_a_call_past_its_time_limit_says_what_is_left(session):
    session.time_limit_s = -1
    assert session.call("add", tasks("A", "B")).endswith("Not done: 2.")


@pytest.mark.parametrize(
    ("env", "task_id"),
    [("scheduling", "task_disrupted"), ("task_manager", "brief_live"), ("focus", "task_3")],
)
def test_no_move_is_played_past_news(env, task_id):
    _, chat = oracle_chat(env, task_id, 1)
    session = daywork.ToolSession(env, task_id=task_id, seed=1)
    everything = [call for message in chat for call in message.get("tool_calls", ())]
    session.reply({"role": "assistant", "tool_calls": everything})
    assert not session.done and has_news(session.observation.text)
    assert session.messages[-1]["content"] == "Not done: news came first."


def test_the_tasks_of_the_first_release_take_at_most_70_requests():
    tasks = [
        (env, task.id)
        for env in ("scheduling", "task_manager", "focus")
        for task in get_spec(env).tasks
        if task.id != "task_rota"
    ]
    for seed in range(3):
        chats = [oracle_chat(env, task_id, seed)[1] for env, task_id in tasks]
        assert sum(message["role"] == "assistant" for chat in chats for message in chat) <= 70
