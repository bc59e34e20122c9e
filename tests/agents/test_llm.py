"""The llm agent against a scripted endpoint."""

import json

import pytest

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import get_spec
from daywork.evaluation.replay import first_difference
from daywork.tools.schemas import moves_of_call, tools_of
from support.episodes import actions_of, call_of, every_task
from support.scripted_model import ScriptedModel, calls, fails, says

ADD_A, ADD_B, LIST = ("add", {"title": "A"}), ("add", {"title": "B"}), ("list", {})


@pytest.fixture
def play_easy(monkeypatch):
    def play_with(*replies, **settings):
        with ScriptedModel(*replies) as model:
            for name, value in model.env.items():
                monkeypatch.setenv(name, value)
            spec, agent = get_spec("task_manager"), get_agent("llm", retries=2, **settings)
            return play(daywork.make(spec.name), agent, spec, spec.task("easy"), 0), model.requests

    return play_with


def test_tool_calls_are_played_and_each_is_answered(play_easy):
    record, requests = play_easy(calls(ADD_A, ADD_B), calls(LIST))
    assert (record["score"], record["passed"], record["error"]) == (1, True, None)
    roles = [message["role"] for message in record["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "tool", "assistant", "tool"]
    assert (record["prompt_tokens"], record["completion_tokens"]) == (20, 4)
    assert "reset" not in [tool["function"]["name"] for tool in requests[0]["tools"]]


def test_a_json_action_is_read_from_plain_text(play_easy):
    record, _ = play_easy(
        says('Sure {thing}:\n```json\n{"command": "ADD", "title": "A {1}"}\n```'),
        says('<think>{"command": "submit"}</think>{"action": {"command": "add", "title": "B"}}'),
        says('<tool_call>{"name": "list", "arguments": {}}</tool_call>'),
    )
    assert (record["score"], record["unusable_replies"]) == (1, 0)


def test_an_unusable_reply_is_explained_counted_and_uses_no_step(play_easy):
    record, requests = play_easy(
        calls(("add", '{"title": ')),
        calls(("add", {"title": "A", "priority": "Huge"})),
        calls(ADD_A),
        calls(("fly", {})),
        says("Hmm."),
        calls(ADD_B, LIST),
    )
    assert (record["score"], record["unusable_replies"], len(record["actions"])) == (1, 4, 3)
    told = [request["messages"][-1]["content"] for request in requests]
    assert "not valid JSON" in told[1] and "priority" in told[2] and "fly" in told[4]


def test_three_unusable_replies_in_a_row_end_the_episode_at_its_score(play_easy):
    record, requests = play_easy(calls(ADD_A), says("I would rather not."))
    assert (record["score"], record["passed"], record["error"]) == (0.15, False, None)
    assert (record["unusable_replies"], len(requests)) == (3, 4)


def test_a_short_outage_is_retried(play_easy):
    record, _ = play_easy(fails(503), fails(429), calls(ADD_A, ADD_B, LIST))
    assert record["score"] == 1


def test_a_lasting_outage_is_an_error_and_never_a_score(play_easy):
    record, requests = play_easy(calls(ADD_A), fails(503))
    assert (record["score"], len(record["actions"]), len(requests)) == (None, 1, 4)
    assert "503" in record["error"]


def test_an_answer_that_is_no_completion_is_an_error(play_easy):
    assert "not a chat completion" in play_easy((200, {"hello": 1}))[0]["error"]


def test_a_full_context_ends_the_episode_at_its_score(play_easy):
    record, _ = play_easy(calls(ADD_A), fails(400, "maximum context length is 8192 tokens"))
    assert (record["score"], record["gave_up"]) == (0.15, "the model's context is full")


def test_trimming_forgets_the_oldest_whole_turns_and_keeps_the_opening(play_easy):
    full = fails(400, "the request exceeds the available context size")
    adds = [calls(ADD_A, ADD_B), calls(("add", {"title": "C"})), calls(("add", {"title": "D"}))]
    record, requests = play_easy(*adds, full, full, calls(LIST), on_overflow="trim")
    whole, shorter, shortest = (request["messages"] for request in requests[3:6])
    assert (shorter, shortest) == (whole[:2] + whole[5:], whole[:2] + whole[7:])
    assert [each["content"] or None for each in record["messages"][:9]] == [
        e["content"] for e in whole
    ]
    assert (record["forgotten_messages"], record["passed"]) == (5, True)


def test_trimming_ends_the_episode_when_even_the_last_turn_does_not_fit(play_easy):
    record, _ = play_easy(calls(ADD_A), fails(400, "context_length_exceeded"), on_overflow="trim")
    assert (record["score"], record["gave_up"]) == (0.15, "the model's context is full")


def test_a_reply_cut_off_at_the_limit_is_named_as_such(play_easy):
    status, answer = says("Let me think")
    answer["choices"][0]["finish_reason"] = "length"
    record, requests = play_easy((status, answer))
    assert "cut off" in requests[1]["messages"][-1]["content"]
    assert "max_tokens" in record["gave_up"]


def test_a_call_with_no_id_and_parsed_arguments_goes_back_well_formed(play_easy):
    call = {"function": {"name": "add", "arguments": {"title": "A"}}, "signature": "s"}
    answer = {"choices": [{"message": {"tool_calls": [call]}}]}
    _, requests = play_easy((200, answer), calls(ADD_B, LIST))
    said, result = requests[1]["messages"][2:]
    (sent,) = said["tool_calls"]
    assert sent["id"] and sent["id"] == result["tool_call_id"]
    assert (sent["function"]["arguments"], sent["signature"]) == ('{"title": "A"}', "s")


def test_a_key_echoed_by_the_endpoint_is_not_recorded(play_easy):
    record, _ = play_easy(fails(401, "Incorrect key: secret-key-123"))
    assert "401" in record["error"]
    assert "secret-key-123" not in json.dumps(record)


@every_task
def test_the_tools_can_express_every_action_of_a_game(env, task_id):
    model = get_spec(env).action_model
    tools = {tool.name: tool.parameters for tool in tools_of(model)}
    for data in actions_of(env, task_id) + actions_of(env, task_id, agent="random"):
        name, arguments = call_of(env, data)
        assert set(tools[name]["required"]) <= set(arguments) <= set(tools[name]["properties"])
        assert [model(**each) for each in moves_of_call(model, name, arguments)] == [model(**data)]


def test_giving_up_scores_no_more_than_submitting():
    spec, stray = get_spec("task_manager"), {"command": "add", "title": "Made up"}
    actions = [stray, *actions_of(spec.name, "brief", agent="oracle")[:-2]]

    session = daywork.ToolSession(spec.name, task_id="brief", seed=1)
    for action in actions:
        session.call(*call_of(spec.name, action))
    record, running = session.record(), session.observation.score
    session.call("submit")
    assert record["score"] == session.score == running
    assert first_difference(record) is None


@pytest.mark.parametrize(
    "outage",
    [
        fails(500, "Context size has been exceeded."),
        (200, {"choices": [{"message": {"content": ""}, "finish_reason": "error"}]}),
    ],
)
def test_an_outage_that_looks_like_the_models_fault_is_still_no_score(play_easy, outage):
    assert play_easy(outage)[0]["score"] is None


def test_a_reply_in_parts_is_read(play_easy):
    record, _ = play_easy(says([{"type": "text", "text": '{"command": "submit"}'}]))
    assert record["actions"] == [{"command": "submit"}]
