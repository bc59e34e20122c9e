"""What holds at every level of every ladder."""

import pytest
import requests

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import get_spec, select_tasks
from daywork.evaluation.replay import first_difference
from daywork.tools.chats import chat_of

LADDERS = [(spec.name, task.id) for spec, task in select_tasks() if task.levels]
every_ladder = pytest.mark.parametrize(("env", "task_id"), LADDERS)


def played(env, task_id, level, agent, seed=0):
    spec = get_spec(env)
    game, task = daywork.make(env), spec.task(task_id)
    return play(game, get_agent(agent), spec, task, seed, split="test", options={"level": level})


@every_ladder
@pytest.mark.parametrize("level", range(1, 11))
def test_the_oracle_passes_and_the_heuristic_plays_to_the_end(env, task_id, level):
    best, rule = (played(env, task_id, level, agent) for agent in ("oracle", "heuristic"))
    assert best["passed"] and best["score"] >= 0.98
    assert (rule["error"], rule.get("gave_up"), first_difference(rule)) == (None, None, None)


@every_ladder
@pytest.mark.parametrize("seed", range(5))
def test_level_1_takes_at_most_three_replies(env, task_id, seed):
    record, model = played(env, task_id, 1, "oracle", seed), get_spec(env).action_model
    chat = chat_of([model(**each) for each in record["actions"]], record["texts"], grouped=True)
    assert sum(message["role"] == "assistant" for message in chat) <= 3


@pytest.mark.slow
@every_ladder
@pytest.mark.parametrize(("level", "most"), [(1, 300), (10, 8000)])
def test_the_opening_text_is_within_its_tokens(env, task_id, level, most):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    for seed in range(10):
        session = daywork.ToolSession(env, task_id=task_id, seed=seed, level=level, split="test")
        assert len(tokenizer.encode(session.opening).ids) < most


@every_ladder
def test_a_level_is_a_preset_that_enters_the_seed(env, task_id):
    task = get_spec(env).task(task_id)
    second = task.settings(2, None).model_dump()
    assert task.settings(1, second) == task.settings(2, None) != task.settings(1, None)
    first, other = (
        daywork.make(env).reset(task_id=task_id, seed=0, view="text", level=level, config=second)
        for level in (1, 2)
    )
    assert first.text != other.text


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"task_id": "easy", "level": 1}, "easy has no levels"),
        ({"task_id": "plan", "level": 11}, "level: .* 10"),
        ({"task_id": "plan", "level": True}, "level: must be an integer"),
        ({"instance": {"tasks": [{"title": "A"}]}, "level": 1}, "leave it or instance out"),
    ],
)
def test_a_level_that_cannot_be_played_is_refused(options, said):
    with pytest.raises(daywork.ProtocolError, match=said):
        daywork.make("task_manager").reset(**options)


def test_the_server_lists_the_levels(url):
    listed = {task["id"]: task["levels"] for task in requests.get(f"{url}/tasks").json()["tasks"]}
    assert {task: levels for task, levels in listed.items() if levels} == {
        f"{env}/{task_id}": list(range(1, 11)) for env, task_id in LADDERS
    }
