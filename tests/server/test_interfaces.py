"""In process, WebSocket and HTTP keep one contract."""

import asyncio
from contextlib import AsyncExitStack
from itertools import cycle, islice

import pytest

import daywork
from daywork.core.registry import get_spec
from support.episodes import TASKS, actions_of, dump, every_env, every_task, refused_action, trace

INTERFACES = {
    "in process": lambda url, env: daywork.make(env),
    "websocket": lambda url, env: daywork.Client(url, env).sync(),
    "http": daywork.HttpClient,
}
every_interface = pytest.mark.parametrize("connect", INTERFACES.values(), ids=INTERFACES)
every_client = pytest.mark.parametrize("connect", [INTERFACES["websocket"], INTERFACES["http"]])


def state_of(player):
    return player.state() if callable(player.state) else player.state


@every_task
@pytest.mark.parametrize("view", ["full", "text"])
def test_all_interfaces_and_another_process_play_the_same_episode(url, env, task_id, view):
    greedy = actions_of(env, task_id)
    actions = [refused_action(env, task_id), *greedy, greedy[0]]
    traces = []
    for connect in INTERFACES.values():
        with connect(url, env) as player:
            traces.append(trace(player, actions, task_id=task_id, seed=1, view=view))
    assert traces[0] == traces[1] == traces[2]


def test_64_interleaved_sessions_do_not_affect_each_other(url):
    games = [(env, task, i % 2) for i, (env, task) in enumerate(islice(cycle(TASKS), 64))]

    async def play(client, env, task_id, seed):
        seen = [dump(await client.reset(task_id=task_id, seed=seed))]
        return seen + [dump(await client.step(a)) for a in actions_of(env, task_id, seed)]

    async def play_all():
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(daywork.Client(url, g[0])) for g in games]
            return await asyncio.gather(*(play(c, *g) for c, g in zip(clients, games, strict=True)))

    for (env, task_id, seed), seen in zip(games, asyncio.run(play_all()), strict=True):
        actions = actions_of(env, task_id, seed)
        assert seen == trace(daywork.make(env), actions, task_id=task_id, seed=seed)


@every_env
@every_interface
def test_bad_requests_name_the_field_and_leave_the_episode_untouched(url, env, connect):
    spec = get_spec(env)
    verb = spec.action_model.verb_field
    with connect(url, env) as player:
        with pytest.raises(daywork.ProtocolError, match="reset first"):
            player.step(spec.idle_action)
        player.reset(seed=1, episode_id="mine")
        before = state_of(player)
        assert (before.episode_id, before.step_count, before.observation["seed"]) == ("mine", 0, 1)
        for options, complaint in [
            ({"seed": "abc"}, "seed"),
            ({"seed": -1}, "seed"),
            ({"seed": True}, "seed"),
            ({"sead": 1}, "sead.*allowed: task_id, seed"),
            ({"task_id": "nope"}, f"task_id.*allowed: {spec.tasks[0].id}"),
            ({"view": "ascii"}, "view.*'full' or 'text'"),
            ({"index": 10**9}, "index.*allowed: 0 to"),
            ({"index": 0, "seed": 9}, "index"),
            ({"config": {"nope": 1}}, "config.nope.*allowed"),
            ({"instance": {"nope": 1}}, "instance"),
            ({"replay": [dict(spec.idle_action), {verb: "fly"}]}, f"replay.1.{verb}"),
        ]:
            with pytest.raises(daywork.ProtocolError, match=complaint):
                player.reset(**options)
        for action, complaint in [
            ({**spec.idle_action, verb: "fly"}, verb),
            ({**spec.idle_action, "colour": "red"}, "colour"),
            ({}, verb),
        ]:
            with pytest.raises(daywork.ProtocolError, match=complaint):
                player.step(action)
        assert state_of(player) == before
        assert dump(player.step(spec.idle_action))["step_count"] == 1


@every_interface
def test_bare_resets_take_turns_on_one_session(url, connect):
    with connect(url, "task_manager") as player:
        assert [dump(player.reset())["task_id"] for _ in range(4)] == [
            "easy",
            "medium",
            "hard",
            "easy",
        ]


@every_client
def test_the_root_plays_any_environment_with_typed_observations(url, connect):
    with connect(url, None) as player:
        assert player.reset().observation.task_id == "scheduling/task_medium"
        result = player.reset(task_id="focus/task_1", seed=1)
        assert type(result.observation) is get_spec("focus").observation_model
        for action in actions_of("focus", "task_1"):
            result = player.step(get_spec("focus").action_model(**action))
            assert (result.reward, result.done) == (
                result.observation.reward,
                result.observation.done,
            )
        assert result.observation.grade.task_id == "focus/task_1"
        with pytest.raises(daywork.ProtocolError, match="allowed: scheduling/task_easy"):
            player.reset(task_id="task_1")


@every_client
def test_the_address_of_a_mount_is_enough(url, connect):
    with connect(f"{url}/focus", None) as player:
        assert player.reset().observation.cognitive_load == 0


def test_overlapping_calls_on_one_client_each_get_their_own_answer(url):
    async def add_three():
        async with daywork.Client(url, "task_manager") as client:
            await client.reset()
            return await asyncio.gather(
                *(client.step({"command": "add", "title": t}) for t in "ABC")
            )

    assert [result.observation.tasks[-1].title for result in asyncio.run(add_three())] == [*"ABC"]
