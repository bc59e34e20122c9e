"""Large episodes, queued work and unfinished uploads hold nobody else up."""

import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from random import Random
from threading import Event, current_thread

import pytest
import requests
from websockets.sync.client import connect

import daywork
from daywork.core.registry import get_spec
from daywork.server import packed, sessions, uploads, workers
from daywork.server.process import local_server
from daywork.server.settings import Settings
from support.episodes import actions_of, dump, trace
from support.processes import Server, eventually

MONTH = {"task_id": "task_3", "config": {"days": 30}}
IDLE = dict(get_spec("focus").idle_action)
LARGE = {
    "focus": MONTH,
    "scheduling": {"task_id": "task_hard", "config": {"employees": 60, "shifts": 200}},
    "task_manager": {"task_id": "brief_live", "config": {"tasks": 120}},
}
CLIENTS = [lambda url, env=None: daywork.Client(url, env).sync(), daywork.HttpClient]
every_client = pytest.mark.parametrize("client", CLIENTS, ids=["websocket", "http"])


def used(url):
    return requests.get(f"{url}/health").json()["sessions"]


def slots_of(env, options):
    with local_server() as url:
        requests.post(f"{url}/{env}/reset", json=options).raise_for_status()
        return used(url)


def make_room(url):
    """A newcomer comes and goes."""
    with daywork.HttpClient(url) as newcomer:
        newcomer.reset()


def post(url, body, length=None):
    caller = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), timeout=30)
    head = f"POST /focus/reset HTTP/1.1\r\nHost: x\r\nContent-Length: {length or len(body)}\r\n\r\n"
    caller.sendall((head + body).encode())
    return caller


def answer(caller):
    response = HTTPResponse(caller)
    response.begin()
    return response.status, json.loads(response.read())


@pytest.fixture
def builds(monkeypatch):
    """The seeds of the large resets begun. Each waits for `builds.go`."""

    class Builds(list):
        go = Event()

    begun, episode = Builds(), sessions.Episode

    def build(spec, options, *more):
        if options.config and not options.replay:
            begun.append(options.seed)
            begun.go.wait(20)
        return episode(spec, options, *more)

    monkeypatch.setattr(sessions, "Episode", build)
    return begun


@every_client
@pytest.mark.parametrize("view", ["full", "text"])
@pytest.mark.parametrize("env", LARGE)
def test_an_episode_packed_at_each_step_plays_as_undisturbed(env, view, client, monkeypatch):
    monkeypatch.setattr(packed, "_PIECE_BYTES", 100)
    first, *actions = actions_of(env, LARGE[env]["task_id"])[:5]
    options = LARGE[env] | {"seed": 1, "view": view, "reward": "dense", "replay": [first]}
    slots = slots_of(env, options)
    with local_server(Settings(max_sessions=slots)) as url, client(url, env) as player:
        seen = [dump(player.reset(**options))]
        for action in actions:
            before = player.state()
            make_room(url)
            assert used(url) == 1 < slots
            assert player.state() == before
            make_room(url)
            seen.append(dump(player.step(action)))
    assert seen == trace(daywork.make(env), actions, **options)


def test_a_drawn_seed_and_tool_calls_are_rebuilt_once_and_off_the_loop(monkeypatch):
    threads, rebuild = [], packed.Packed.rebuild
    monkeypatch.setattr(
        packed.Packed, "rebuild", lambda *args: threads.append(current_thread()) or rebuild(*args)
    )
    call = {"name": IDLE["action_type"], "arguments": {"reasoning": "rest"}}
    settings = Settings(max_sessions=slots_of("focus", MONTH | {"seed": 1}) + 3)
    with local_server(settings) as url, requests.Session() as caller, ThreadPoolExecutor() as pool:
        caller.post(f"{url}/reset", json=MONTH | {"task_id": "focus/task_3"})
        rpc = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        caller.post(f"{url}/mcp", json=rpc)

        def read(path):
            return requests.get(f"{url}/{path}", cookies=caller.cookies).json()

        before = [read("state"), read("grader")]
        assert before[0]["step_count"] == 1
        # Small sessions fill the server, and the episode in play still goes on.
        while requests.post(f"{url}/reset").ok:
            pass
        assert list(pool.map(read, ["state", "grader"] * 3)) == before * 3
        assert [thread.name[:7] for thread in threads] == ["daywork"]


def test_idle_large_episodes_refuse_no_newcomer():
    with local_server(Settings(max_sessions=50)) as url:
        for seed in range(20):
            assert requests.post(f"{url}/focus/reset", json=MONTH | {"seed": seed}).ok
            assert used(url) <= 50


def test_an_episode_whose_actions_outgrow_it_stays_built(monkeypatch):
    monkeypatch.setattr(sessions, "PACKED_BYTES_PER_SLOT", 100)
    options = MONTH | {"seed": 1}
    settings = Settings(max_sessions=slots_of("focus", options))
    with local_server(settings) as url, daywork.HttpClient(url, "focus") as player:
        player.reset(**options)
        for seed in range(6):
            player.step(IDLE | {"reasoning": Random(seed).randbytes(2_000).hex()})
        with pytest.raises(daywork.CapacityError):
            make_room(url)
        assert player.state().step_count == 6


def test_resets_whose_callers_have_hung_up_are_not_built(builds):
    with local_server() as url:
        with ExitStack() as callers:
            for seed in range(20):
                callers.enter_context(post(url, json.dumps(MONTH | {"seed": seed})))
                ws = callers.enter_context(connect(f"{url.replace('http', 'ws')}/focus/ws"))
                ws.send(json.dumps({"type": "reset", "data": MONTH}))
                ws.send('{"type": "state"}')
            eventually(lambda: builds)
        used(url), used(url)
        builds.go.set()
        assert requests.post(f"{url}/focus/reset", json=MONTH | {"seed": 99}).ok
        assert builds[1:] == [99] and used(url) == slots_of("focus", MONTH | {"seed": 99})


def test_recovery_and_a_latecomer_do_not_wait_for_forty_large_resets(builds):
    with local_server() as url, ExitStack() as stack:
        for seed in range(40):
            stack.enter_context(post(url, json.dumps(MONTH | {"seed": seed})))
        for options in {}, MONTH:
            body = options | {"replay": [IDLE]}
            assert requests.post(f"{url}/focus/reset", json=body, timeout=10).ok
        assert len(builds) == 1
        late = stack.enter_context(post(url, json.dumps(MONTH | {"seed": 99})))
        used(url), used(url)
        builds.go.set()
        assert answer(late)[0] == 200 and 99 in builds[:3]


def test_a_long_replay_steps_aside_and_stops_when_its_caller_leaves(monkeypatch):
    monkeypatch.setattr(workers, "LONG_AFTER_S", -1)
    played, go, play = [], Event(), sessions.Episode.play

    def held_play(self, action):
        played.append(self.seed)
        go.wait(20)
        play(self, action)

    monkeypatch.setattr(sessions.Episode, "play", held_play)
    with local_server() as url:
        with post(url, json.dumps(MONTH | {"seed": 1, "replay": [IDLE] * 100})):
            eventually(lambda: played)
            monkeypatch.setattr(workers, "LONG_AFTER_S", 60)
            monkeypatch.setattr(sessions.Episode, "play", play)
            assert requests.post(
                f"{url}/focus/reset", json=MONTH | {"replay": [IDLE]}, timeout=10
            ).ok
            monkeypatch.setattr(sessions.Episode, "play", held_play)
        used(url), used(url)
        go.set()
        # This one follows it in the queue of long work.
        monkeypatch.setattr(workers, "LONG_AFTER_S", -1)
        body = MONTH | {"seed": 2, "replay": [IDLE]}
        assert requests.post(f"{url}/focus/reset", json=body).ok
    assert played == [1, 2]


def test_stalled_uploads_give_way_to_a_live_one_and_then_time_out(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNFINISHED_BYTES", 2**20)
    monkeypatch.setattr(uploads, "UPLOAD_TIMEOUT_S", 2)
    with local_server() as url, ExitStack() as stack:
        stalled = [stack.enter_context(post(url, " " * 300_000, 400_000)) for _ in range(10)]
        eventually(lambda: len(select.select(stalled, [], [], 0)[0]) >= 7)
        assert requests.post(f"{url}/reset", data=" " * 400_000 + "{}").ok
        statuses = [answer(each)[0] for each in stalled]
    assert set(statuses) == {408, 503} and statuses.count(408) <= 3


@pytest.mark.slow
def test_a_request_left_at_sigterm_gets_a_json_503():
    with Server() as server, post(server.url, "{", 2) as waiting:
        used(server.url)
        server.process.terminate()
        status, body = answer(waiting)
    assert (status, body["code"]) == (503, "SESSION_ERROR")


@every_client
def test_a_first_reset_queued_when_the_server_stops_is_tried_again(client, builds, monkeypatch):
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        with local_server() as url:
            player = stack.enter_context(client(url, "focus"))
            reset = pool.submit(player.reset, **MONTH, seed=7)
            eventually(lambda: builds)
        builds.go.set()
        address = "127.0.0.1", int(url.rpartition(":")[2])
        monkeypatch.setattr(
            "daywork.server.process._listen", lambda *_: socket.create_server(address)
        )
        with local_server():
            assert reset.result().observation.seed == 7
