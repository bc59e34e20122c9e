import inspect
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import env_names, get_spec, select_tasks
from daywork.training import environment_factory, seeded_dataset
from daywork.training.adapter import factory_name, tool_methods
from support.episodes import TASKS as EVERY_TASK
from support.processes import Server, eventually

TASKS = {"scheduling": "task_easy", "task_manager": "medium", "focus": "task_1"}


def play_through_tools(factories, env, seed, reward="score"):
    """Returns the record of a random episode, and a rollout that made the same calls."""
    spec = get_spec(env)
    record = play(
        daywork.make(env),
        get_agent("random"),
        spec,
        spec.task(TASKS[env]),
        seed,
        options={"reward": reward},
    )
    rollout = factories[env]()
    rollout.reset(prompt=[], note="ignored", task_id=TASKS[env], seed=seed, config=None)
    for action in map(dict, record["actions"]):
        getattr(rollout, action.pop(spec.action_model.verb_field))(**action)
    return record, rollout


@given(st.sampled_from(list(TASKS)), st.integers(0, 10**6))
def test_the_reward_is_the_final_score_or_the_dense_sum(env, seed):
    record, rollout = play_through_tools(environment_factory(env), env, seed)
    assert rollout.get_reward() == record["score"]
    record, rollout = play_through_tools(
        environment_factory(env, reward="dense"), env, seed, "dense"
    )
    assert rollout.get_reward() == sum(record["rewards"])


@pytest.mark.parametrize("env", TASKS)
def test_a_live_server_gives_the_same_rollout(url, env):
    with environment_factory(url=url) as factories:
        record, rollout = play_through_tools(factories, env, 3)
    assert (rollout.session.recording.rewards, rollout.get_reward()) == (
        record["rewards"],
        record["score"],
    )


@pytest.mark.parametrize("env", env_names())
def test_trl_would_offer_the_actions_and_nothing_else(env):
    members = inspect.getmembers(type(environment_factory()[env]()), inspect.isfunction)
    public = {name for name, _ in members if not name.startswith("_")}
    assert public == {"reset", "get_reward", *get_spec(env).action_model.verbs}


def test_bad_calls_and_calls_after_the_end_change_nothing():
    rollout = environment_factory(reward="dense")["task_manager"]()
    rollout.reset(task_id="easy", seed=0)
    assert "priority" in rollout.add(title="A", priority="Soon")
    assert "unknown field" in rollout.add(title="A", self="B")
    assert rollout.session.recording.rewards == []
    for title in "AB":
        rollout.add(title=title)
    rollout.list()
    earned = rollout.get_reward()
    assert rollout.delete(title="A") == "The episode is over."
    assert rollout.get_reward() == earned > 0
    rollout.reset(task_id="easy", seed=0)
    assert rollout.get_reward() == 0


def test_a_row_may_start_in_mid_episode():
    rollout = environment_factory()["task_manager"]()
    replay = '[{"command": "add", "title": "A"}, {"command": "add", "title": "B"}]'
    assert 'Added "B"' in rollout.reset(task_id="easy", seed=0, replay=replay)
    rollout.list()
    assert rollout.get_reward() == 1


@pytest.mark.parametrize("reward", ["score", "dense"])
def test_walking_away_pays_no_more_than_submitting(reward):
    spec = get_spec("task_manager")
    record = play(daywork.make(spec.name), get_agent("oracle"), spec, spec.task("brief"), 0)
    leaves, submits = (environment_factory(reward=reward)[spec.name]() for _ in range(2))
    for rollout in (leaves, submits):
        rollout.reset(task_id="brief", seed=0)
        for action in map(dict, [*record["actions"][:-1], {"command": "add", "title": "Made up"}]):
            getattr(rollout, action.pop("command"))(**action)
    submits.submit()
    assert leaves.get_reward() == pytest.approx(submits.get_reward(), abs=1e-5)
    assert leaves.get_reward() == pytest.approx(leaves.session.observation.score, abs=1e-5)


def test_mistakes_are_named():
    with pytest.raises(daywork.ProtocolError, match="seed"):
        environment_factory()["focus"]().reset(task_id="task_1")
    with pytest.raises(daywork.ProtocolError, match="score, dense"):
        environment_factory(reward="sum")
    with pytest.raises(daywork.ProtocolError, match="task_manager"):
        environment_factory("chess")


def test_an_outage_drops_the_rollout_instead_of_scoring_it(monkeypatch):
    def unreachable(action):
        raise ConnectionError("cannot reach the server")

    rollout = environment_factory()["scheduling"]()
    rollout.reset(seed=0)
    monkeypatch.setattr(rollout.env, "step", unreachable)
    rollout.noop()
    assert rollout.get_reward() is None
    rollout.reset(seed=0)
    assert rollout.get_reward() == 0


@pytest.mark.slow
def test_closing_frees_the_server_s_sessions():
    with Server() as server:
        with environment_factory(url=server.url) as factories:
            for build in factories.values():
                build().reset(seed=0)
            assert server.sessions() == len(factories)
        eventually(lambda: server.sessions() == 0)


@pytest.mark.train
@pytest.mark.parametrize(("env", "task_id"), EVERY_TASK)
def test_grpo_and_the_warm_start_show_the_tools_that_eval_shows(env, task_id):
    from transformers.utils import get_json_schema

    from daywork.training.warm_data import with_grpo_tools

    def essence(tool):
        function, parameters = tool["function"], tool["function"]["parameters"]
        fields = {
            name: [schema.get("type"), schema.get("enum"), schema.get("items", {}).get("type")]
            for name, schema in parameters["properties"].items()
        }
        return function["name"], function["description"], fields, parameters.get("required", [])

    ((spec, task),) = select_tasks(env, task_id)
    rollout = environment_factory(env)[factory_name(spec, task)]()
    in_grpo = list(map(get_json_schema, tool_methods(rollout)))
    in_eval = daywork.ToolSession(env, task_id=task_id, seed=0).tools
    assert list(map(essence, in_grpo)) == sorted(map(essence, in_eval))
    (chat,) = with_grpo_tools([{"tools": json.dumps(in_eval)}])
    assert json.loads(chat["tools"]) == in_grpo

    # What a type hint cannot say of a list's items, the description must.
    said = {tool["function"]["name"]: tool["function"]["parameters"] for tool in in_grpo}
    for function in (tool["function"] for tool in in_eval):
        for name, schema in function["parameters"]["properties"].items():
            about, items = said[function["name"]]["properties"][name], schema.get("items", {})
            assert schema.get("description", "") in about["description"]
            assert all(field in about["description"] for field in items.get("properties", ()))


@pytest.mark.train
def test_a_row_leads_to_the_tools_of_its_task():
    (row,) = seeded_dataset(task="plan", seeds=1)
    rollout = environment_factory()[row["environment"]]()
    assert [tool.__name__ for tool in tool_methods(rollout)] == ["complete", "list", "submit"]
    assert not hasattr(rollout, "add")


@pytest.mark.train
def test_a_grpo_step_on_all_three_through_a_server_has_a_gradient(tiny_model, url, tmp_path):
    from transformers import AutoModelForCausalLM
    from trl import GRPOConfig, GRPOTrainer

    rows = seeded_dataset(seeds=1).filter(
        lambda row: row["task_id"] in ("task_easy", "easy", "task_1")
    )
    arguments = GRPOConfig(
        str(tmp_path),
        max_steps=1,
        num_generations=6,
        per_device_train_batch_size=18,
        max_completion_length=64,
        learning_rate=1e-3,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to="none",
    )
    with environment_factory(url=url, reward="dense") as factories:
        trainer = GRPOTrainer(
            tiny_model, args=arguments, train_dataset=rows, environment_factory=factories
        )
        trainer.train()
    step = trainer.state.log_history[0]
    assert all(step[f"rewards/{name}/mean"] is not None for name in rows["environment"])
    assert step["tools/call_frequency"] > 0 and step["reward_std"] > 0
    assert step["grad_norm"] > 0
    before = AutoModelForCausalLM.from_pretrained(tiny_model)
    assert not before.lm_head.weight.equal(trainer.model.lm_head.weight)
