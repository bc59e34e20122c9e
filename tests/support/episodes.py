"""Reference episodes, played in process."""

from functools import cache

import pytest

import daywork
from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import env_names, get_spec, select_tasks
from daywork.tools.schemas import calls_of_actions

TASKS = [(spec.name, task.id) for spec, task in select_tasks()]
every_task = pytest.mark.parametrize(("env", "task_id"), TASKS)
every_env = pytest.mark.parametrize("env", env_names())


@cache
def actions_of(env, task_id, seed=1, agent="greedy"):
    spec = get_spec(env)
    record = play(daywork.make(env), get_agent(agent), spec, spec.task(task_id), seed)
    assert record["error"] is None
    return record["actions"]


def call_of(env, action):
    """The name and arguments of the tool call that plays this one action."""
    return calls_of_actions([get_spec(env).action_model(**action)])[0]


def dump(result):
    return getattr(result, "observation", result).model_dump(mode="json")


def trace(player, actions, **options):
    """Every observation of an episode, as JSON data."""
    return [dump(player.reset(**options)), *(dump(player.step(action)) for action in actions)]


def refused_action(env, task_id):
    """An action that fits the schema but lacks a field that its verb needs."""
    spec = get_spec(env)
    model = spec.action_model
    verbs = spec.task(task_id).verbs or model.verbs
    verb = next(n for n in verbs if set(model.verbs[n].required) - set(spec.idle_action))
    return {**spec.idle_action, model.verb_field: verb}
