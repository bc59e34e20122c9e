"""Slots are freed, episodes in play are never pushed out, and memory stays flat."""

import asyncio
import gc
import json
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise

import psutil
import pytest
import requests
from websockets.asyncio.client import connect as connect_async
from websockets.sync.client import connect

import daywork
from daywork.core.registry import get_spec
from daywork.server import create_server
from daywork.server.process import local_server
from daywork.server.sessions import FINISHED_KEPT
from daywork.server.settings import Settings
from support.episodes import TASKS, actions_of, every_task
from support.processes import Server, eventually

SUBMIT, LIST = {"command": "submit"}, {"command": "list"}
LARGEST_ROSTER = {"task_id": "task_hard", "config": {"employees": 500, "shifts": 2000, "days": 112}}


def sessions(url):
    return requests.get(f"{url}/health").json()["sessions"]


def test_a_flood_of_resets_is_refused_and_pushes_nobody_out():
    with local_server(Settings(max_sessions=5)) as url, ExitStack() as stack:
        socket = stack.enter_context(daywork.Client(url, "task_manager").sync())
        http = stack.enter_context(daywork.HttpClient(url, "task_manager"))
        socket.reset(), http.reset()
        session = http.session_id
        flood = [requests.post(f"{url}/reset") for _ in range(30)]
        assert [reply.status_code for reply in flood] == [200] * 3 + [503] * 27
        assert "at capacity" in flood[-1].json()["detail"]
        newcomer = stack.enter_context(daywork.Client(url).sync())
        with pytest.raises(daywork.CapacityError, match="at capacity"):
            newcomer.reset()
        assert socket.step(LIST).observation.step_count == 1
        assert socket.reset().observation.task_id == "medium"
        assert http.step(SUBMIT).done and http.session_id == session
        assert not newcomer.reset().done


def test_dropped_sockets_and_abandoned_http_sessions_free_their_slots():
    with local_server(Settings(idle_timeout_s=2)) as url:
        with connect(f"{url.replace('http', 'ws')}/ws") as socket:
            socket.send('{"type": "reset"}')
            socket.recv()
            assert sessions(url) == 1
            socket.close_socket()
            eventually(lambda: sessions(url) == 0)
        with daywork.HttpClient(url, "task_manager") as idler:
            idler.reset(), idler.step(LIST)
            eventually(lambda: sessions(url) == 0)
            assert idler.step(LIST).observation.step_count == 2
        assert sessions(url) == 0


@pytest.mark.parametrize("config", [{"shifts": 3}, {"shifts": 2000}])
def test_a_large_problem_takes_many_slots_and_a_refusal_keeps_the_old_episode(config):
    options = LARGEST_ROSTER | {"config": LARGEST_ROSTER["config"] | config}
    with (
        local_server(Settings(max_sessions=5)) as url,
        daywork.HttpClient(url, "scheduling") as env,
    ):
        env.reset(seed=1)
        with pytest.raises(daywork.CapacityError, match=r"needs \d+ of its 5"):
            env.reset(**options)
        assert env.state().observation["seed"] == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/scheduling/reset", LARGEST_ROSTER),
        ("/task_manager/reset", {"task_id": "plan", "config": {"tasks": 200}}),
        (
            "/focus/reset",
            {"config": {"days": 365}, "replay": [dict(get_spec("focus").idle_action)] * 20_000},
        ),
        ("/focus/tasks", {"split": "train"}),
        ("/baseline", None),
    ],
)
@pytest.mark.slow
def test_other_sessions_are_served_while_a_heavy_request_is(path, body):
    with (
        Server() as server,
        daywork.Client(server.url).sync() as other,
        ThreadPoolExecutor() as pool,
    ):
        other.reset(view="text")
        process = psutil.Process(server.process.pid)
        cpu_at_each_reply = [sum(process.cpu_times()[:2])]
        heavy = pool.submit(requests.post, server.url + path, json=body)
        while not heavy.done():
            other.state()
            cpu_at_each_reply.append(sum(process.cpu_times()[:2]))
        assert heavy.result().ok
        # If the request held the loop, one gap between replies would hold nearly all its work.
        gaps = [b - a for a, b in pairwise(cpu_at_each_reply)]
        assert max(gaps) < sum(gaps) / 2


@every_task
def test_an_episode_is_freed_without_the_garbage_collector(env, task_id):
    game, actions = daywork.make(env), actions_of(env, task_id)
    gc.disable()
    try:
        game.reset(task_id=task_id, seed=1, replay=actions)
        old = weakref.ref(game.episode.game)
        game.reset()
        assert old() is None
    finally:
        gc.enable()


@pytest.mark.slow
def test_memory_is_flat_over_100_000_episodes():
    """Every task is played whole; most episodes are left after a step, as a dead trainer's are."""

    async def play(url, seeds):
        async with connect_async(f"{url.replace('http', 'ws')}/ws") as socket:
            for seed in seeds:
                env, task_id = TASKS[seed % len(TASKS)]
                whole = seed % 50 == 0
                actions = actions_of(env, task_id) if whole else [dict(get_spec(env).idle_action)]
                options = {"task_id": f"{env}/{task_id}", "seed": 1 if whole else seed}
                for kind, data in [("reset", options), *(("step", each) for each in actions)]:
                    await socket.send(json.dumps({"type": kind, "data": data}))
                    assert (await socket.recv()).startswith('{"type":"observation"')

    async def play_range(url, start, stop):
        for first in range(start, stop, 400):
            await asyncio.gather(*(play(url, range(first + i, first + 400, 8)) for i in range(8)))

    def finish_over_http(url, count):
        with requests.Session() as caller:
            for _ in range(count):
                assert caller.post(f"{url}/task_manager/reset", json={"replay": [SUBMIT]}).ok

    with Server() as server:
        memory = []
        for start, stop in (0, 10_000), (10_000, 100_000):
            finish_over_http(server.url, FINISHED_KEPT + 100)
            asyncio.run(play_range(server.url, start, stop))
            memory.append(psutil.Process(server.process.pid).memory_info().rss)
        eventually(lambda: server.sessions() == FINISHED_KEPT)
    print(f"RSS after 10,000 and 100,000 episodes: {memory}")
    assert memory[1] - memory[0] < 5e6


@pytest.mark.parametrize("view", ["full", "text"])
def test_a_resumed_episode_fits_the_slot_that_it_had(view):
    with local_server(Settings(max_sessions=1)) as url, daywork.HttpClient(url) as player:
        for env, task_id in TASKS:
            replay = actions_of(env, task_id)
            assert player.reset(task_id=f"{env}/{task_id}", seed=1, view=view, replay=replay).done


def test_a_burst_on_one_socket_does_not_keep_other_sessions_waiting():
    served = []

    async def burst(app, name, count):
        message = {"type": "websocket.receive", "text": '{"type": "reset"}'}
        events = iter([{}, *[message] * count, {"type": "websocket.disconnect"}])

        async def receive():
            return next(events)

        async def send(event):
            served.append(name)

        await app({"type": "websocket", "path": "/ws", "query_string": b""}, receive, send)

    async def both(app):
        await asyncio.gather(burst(app, "burst", 200), burst(app, "other", 1))

    asyncio.run(both(create_server()))
    assert served.count("other") == 2 and "other" not in served[100:]
