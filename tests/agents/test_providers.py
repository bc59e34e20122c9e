"""Each provider's habits, on a scripted endpoint."""

import json
import time
from types import SimpleNamespace

import pytest

import daywork
from daywork.agents import retries
from daywork.agents.endpoint import find_endpoint
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import get_spec
from support.scripted_model import ScriptedModel, calls, fails, says

ADD_A, ADD_B, LIST = ("add", {"title": "A"}), ("add", {"title": "B"}), ("list", {})
SOLVES = calls(ADD_A, ADD_B, LIST)
SPEC = get_spec("task_manager")


@pytest.fixture
def model(monkeypatch):
    with ScriptedModel(SOLVES) as scripted:
        for name, value in scripted.env.items():
            monkeypatch.setenv(name, value)
        yield scripted


def played(agent=None, **settings):
    agent = agent or get_agent("llm", **{"retries": 2} | settings)
    return play(daywork.make(SPEC.name), agent, SPEC, SPEC.task("easy"), 0)


def changed(reply, finish_reason="stop", **fields):
    status, answer = json.loads(json.dumps(reply))
    answer["choices"][0]["message"] |= fields
    answer["choices"][0]["finish_reason"] = finish_reason
    return status, answer


def openai_reasoning(request):
    if "max_tokens" in request:
        return fails(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    if request.get("temperature", 1) != 1:
        return fails(400, "Unsupported value: 'temperature'. Only the default is supported.")
    return SOLVES


def test_a_reasoning_model_plays_and_its_refusals_are_learnt_once(model):
    model.replies = [openai_reasoning]
    agent = get_agent("llm", max_tokens=900)
    first, second = played(agent), played(agent)
    assert (first["score"], second["score"], len(model.requests)) == (1, 1, 4)
    assert first["refused_fields"] == ["max_tokens", "temperature"]
    assert model.requests[-1]["max_completion_tokens"] == 900


def test_a_chosen_temperature_is_never_dropped_unasked(model):
    model.replies = [openai_reasoning]
    assert "leave out --temperature" in played(temperature=0.7)["error"]


@pytest.mark.parametrize("kept", [{"reasoning_content": "Hm."}, {"reasoning_details": [{"a": 1}]}])
def test_reasoning_is_recorded_and_sent_back(model, kept):
    model.replies = [changed(calls(ADD_A), **kept), SOLVES]
    assert kept.items() <= played()["messages"][2].items()
    assert kept.items() <= model.requests[1]["messages"][2].items()


def test_reasoning_that_the_endpoint_will_not_take_back_is_still_recorded(model):
    rest = calls(ADD_B, LIST)

    def picky(request):
        has_it = any("reasoning" in message for message in request["messages"])
        return fails(400, "property 'reasoning' is unsupported") if has_it else rest

    model.replies = [changed(calls(ADD_A), reasoning="Hm."), picky]
    record = played()
    assert (record["score"], record["messages"][2]["reasoning"]) == (1, "Hm.")


@pytest.mark.parametrize(
    "reply",
    [
        says('<think>maybe {"command": "submit"} no wait'),
        changed(says('maybe {"command": "submit"} no wait'), "length"),
    ],
)
def test_thinking_that_was_cut_off_is_never_played(model, reply):
    model.replies = [reply, SOLVES]
    record = played()
    assert (record["score"], record["unusable_replies"]) == (1, 1)


def test_calls_before_a_truncated_one_are_played_and_every_call_is_answered(model):
    truncated = changed(calls(ADD_A, ("add", '{"title": "B')), "length")
    model.replies = [truncated, calls(ADD_B, LIST, ADD_A)]
    record = played()
    asked = [call for each in record["messages"] for call in each.get("tool_calls", [])]
    answered = [each["tool_call_id"] for each in record["messages"] if each["role"] == "tool"]
    assert record["score"] == 1 and [call["id"] for call in asked] == answered
    assert all(isinstance(json.loads(call["function"]["arguments"]), dict) for call in asked)


def test_no_message_is_sent_with_empty_content(model):
    model.replies = [says(" "), calls(ADD_A), calls(ADD_B, LIST)]
    assert played(system_prompt="")["score"] == 1
    for message in model.requests[-1]["messages"]:
        assert (message["content"] or "").strip() or message["content"] is None
        assert message["content"] or message["tool_calls"]


def test_a_malformed_call_that_groq_refuses_is_the_models_fault(model):
    model.replies = [calls(ADD_A), fails(400, code="tool_use_failed", failed_generation="<add")]
    record = played()
    assert record["score"] > 0 and record["unusable_replies"] == 3


def test_gemini_s_full_context_ends_the_episode_at_its_score(model):
    model.replies = [calls(ADD_A), fails(400, "The input token count (9) exceeds the maximum")]
    assert played()["gave_up"] == "the model's context is full"


def test_a_limit_larger_than_the_room_left_gives_way(model):
    full = fails(400, "This model's maximum context length is 4096 tokens")
    model.replies = [lambda request: full if "max_tokens" in request else SOLVES]
    assert played(max_tokens=8000)["score"] == 1


def from_ollama(reply, prompt_tokens):
    usage = {"prompt_tokens": prompt_tokens}
    return 200, reply[1] | {"system_fingerprint": "fp_ollama", "usage": usage}


@pytest.mark.parametrize(
    ("replies", "named"),
    [
        ([fails(400, "maximum context length is 64 tokens")], "does not fit"),
        ([changed(says(""), "content_filter")], "content filter"),
        ([fails(400, '"auto" tool choice requires --enable-auto-tool-choice')], "start vLLM"),
        ([from_ollama(SOLVES, 20)], "OLLAMA_CONTEXT_LENGTH"),
        ([from_ollama(calls(ADD_A), 900), from_ollama(SOLVES, 450)], "OLLAMA_CONTEXT_LENGTH"),
    ],
)
def test_a_fault_of_the_set_up_is_lost_and_named(model, replies, named):
    model.replies = replies
    record = played()
    assert record["score"] is None and named in record["error"]


def test_ollama_with_room_enough_plays(model):
    model.replies = [from_ollama(calls(ADD_A), 900), from_ollama(calls(ADD_B, LIST), 950)]
    assert played()["score"] == 1


def test_a_long_retry_after_is_waited_out(model, monkeypatch):
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: time.monotonic() + sum(slept))
    monkeypatch.setattr(retries, "time", clock)
    model.replies = [calls(ADD_A), fails(429), calls(ADD_B, LIST)]
    model.answer_headers = {"Retry-After": "600"}
    assert (played()["score"], len(model.requests)) == (1, 3)
    assert slept == [pytest.approx(600, abs=30)]


def test_nothing_is_sent_during_a_wait_too_long_to_sit_out(model):
    model.replies = [fails(429)]
    model.answer_headers = {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}
    agent = get_agent("llm")
    assert all("again later" in played(agent)["error"] for _ in range(3))
    assert len(model.requests) == 1


def test_a_short_key_is_hidden_only_where_it_stands_alone(model, monkeypatch):
    monkeypatch.setenv("API_KEY", "x")
    model.replies = [fails(400, "max_tokens is wrong for key x")]
    assert "max_tokens is wrong for key ***" in played()["error"]


def test_a_providers_key_is_kept_from_another_host_and_the_401_says_so(model, monkeypatch):
    monkeypatch.delenv("API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-real")
    monkeypatch.setenv("HF_TOKEN", "hf_real")
    model.replies = [fails(401)]
    assert "not sent: HF_TOKEN and OPENAI_API_KEY" in played()["error"]
    assert model.keys == ["Bearer none"]


BOTH = {"HF_TOKEN": "hf_h", "OPENAI_API_KEY": "o"}


@pytest.mark.parametrize(
    ("variables", "base_url", "key"),
    [
        (BOTH, "https://router.huggingface.co/v1", "hf_h"),
        (BOTH, "https://a.endpoints.huggingface.cloud/v1", "hf_h"),
        (BOTH, "https://api.openai.com/v1", "o"),
        (BOTH, "http://api.openai.com/v1", ""),
        (BOTH, "https://api.openai.com.example/v1", ""),
        (BOTH, "https://api.openai.com@example/v1", ""),
        (BOTH, "https://nothuggingface.co/v1", ""),
        (BOTH | {"API_KEY": "a"}, "http://127.0.0.1", "a"),
        (BOTH | {"HF_TOKEN": "proxy"}, "http://127.0.0.1", "proxy"),
        (BOTH | {"HF_TOKEN": "proxy"}, "https://api.openai.com/v1", "o"),
    ],
)
def test_which_key_an_endpoint_gets(monkeypatch, variables, base_url, key):
    for name, value in (variables | {"API_BASE_URL": base_url}).items():
        monkeypatch.setenv(name, value)
    assert find_endpoint("model").key == key


@pytest.mark.parametrize(
    ("variables", "host", "key"),
    [
        (BOTH, "router.huggingface.co", "hf_h"),
        ({"OPENAI_API_KEY": "o"}, "api.openai.com", "o"),
        ({"OPENAI_API_KEY": "o", "OPENAI_BASE_URL": "http://127.0.0.1/v1"}, "127.0.0.1", "o"),
        ({"API_KEY": "hf_a", "OPENAI_API_KEY": "o"}, "router.huggingface.co", "hf_a"),
    ],
)
def test_with_no_address_a_key_names_its_provider(monkeypatch, variables, host, key):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    endpoint = find_endpoint("model")
    assert (endpoint.base_url.split("/")[2], endpoint.key) == (host, key)


def test_a_key_of_no_known_provider_goes_nowhere(monkeypatch):
    monkeypatch.setenv("API_KEY", "sk-whose")
    with pytest.raises(daywork.ProtocolError, match="API_BASE_URL"):
        find_endpoint()
