"""Both clients carry on by replay, and never apply a step twice."""

import asyncio
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from threading import Thread

import pytest

import daywork
from daywork.server.process import local_server
from support.episodes import TASKS, actions_of, dump, trace
from support.processes import ROOT, Server, free_port

CLIENTS = {
    "websocket": lambda url, env, **settings: daywork.Client(url, env, **settings).sync(),
    "http": daywork.HttpClient,
}
every_client = pytest.mark.parametrize("connect", CLIENTS.values(), ids=CLIENTS)


def assert_100_episodes_survive(url, *disturbances):
    """With each client. All 200 episodes are in mid-play at each disturbance."""
    games = [
        (connect, env, {"task_id": task, "seed": seed, "view": ("full", "text")[seed % 2]})
        for connect in CLIENTS.values()
        for seed, (env, task) in enumerate(islice(cycle(TASKS), 100))
    ]
    scripts = [actions_of(env, each["task_id"], each["seed"]) for _, env, each in games]
    with ExitStack() as stack, ThreadPoolExecutor(16) as pool:
        players = [stack.enter_context(c(url, env, patience_s=120)) for c, env, _ in games]
        seen = [[dump(p.reset(**game[2]))] for p, game in zip(players, games, strict=True)]

        def play_to(share):
            def advance(player, script, so_far):
                for action in script[len(so_far) - 1 : int(share * len(script))]:
                    so_far.append(dump(player.step(action)))

            return pool.map(advance, players, scripts, seen)

        list(play_to(0.3))
        for number, disturb in enumerate(disturbances, 1):
            playing = play_to(0.3 + 0.7 * number / len(disturbances))
            disturb()
            list(playing)
    for (_, env, options), script, episode in zip(games, scripts, seen, strict=True):
        assert episode == trace(daywork.make(env), script, **options)


def restart(server):
    server.kill()
    server.start()


@pytest.mark.slow
def test_episodes_end_as_undisturbed_when_the_server_is_killed_and_restarted():
    with Server() as server:
        assert_100_episodes_survive(server.url, lambda: restart(server), lambda: restart(server))


@pytest.mark.slow
def test_episodes_end_as_undisturbed_on_two_replicas_behind_the_documented_proxy(tmp_path):
    documented = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploy.md").read_text(), re.S)[1]
    with Server() as first, Server() as second:
        command = ["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
        proxy = Server(command=command)
        for port, server in {"8000": proxy, "8001": first, "8002": second}.items():
            documented = documented.replace(f":{port};", f":{server.port};")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events { worker_connections 2048; }"
            f"http {{ access_log off; proxy_temp_path .; client_body_temp_path .; {documented} }}"
        )

        def fail_over():
            first.start()
            second.kill()

        with proxy:
            assert_100_episodes_survive(proxy.url, first.kill, fail_over)


class LossyRelay:
    """Passes TCP on to a server, but can swallow the reply to a request that did arrive."""

    def __init__(self, url):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.server_port = int(url.rpartition(":")[2])
        self.next_reply = "pass"
        Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", self.server_port))
                Thread(target=self.pump, args=(client, server, False), daemon=True).start()
                Thread(target=self.pump, args=(server, client, True), daemon=True).start()

    def pump(self, source, target, is_reply):
        with suppress(OSError), source:
            while data := source.recv(2**16):
                fate = "pass"
                if is_reply:
                    fate, self.next_reply = self.next_reply, "pass"
                if fate == "drop":
                    break
                time.sleep(1.5 if fate == "delay" else 0)
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


@every_client
@pytest.mark.parametrize("fate", ["drop", "delay"])
def test_a_step_whose_reply_is_lost_or_late_is_applied_once(url, connect, fate):
    relay = LossyRelay(url)
    actions = [{"command": "add", "title": title} for title in "ABC"]
    with relay.listener, connect(relay.url, "task_manager", message_timeout_s=1) as player:
        seed = player.reset(task_id="hard").observation.seed
        seen = [dump(player.step(actions[0]))]
        relay.next_reply = fate
        seen += [dump(player.step(action)) for action in actions[1:]]
    assert relay.next_reply == "pass"
    assert seen == trace(daywork.make("task_manager"), actions, task_id="hard", seed=seed)[1:]


@every_client
def test_a_server_that_was_never_there_is_an_error(connect):
    with pytest.raises(ConnectionError), connect(f"http://127.0.0.1:{free_port()}", "focus") as env:
        env.reset()


@pytest.mark.slow
def test_an_episode_survives_a_90_second_pause_of_a_blocked_client(url):
    # OpenEnv's own client cannot replay, so it shows that the session itself lived.
    from openenv.core import GenericEnvClient

    add, dense = {"command": "add", "title": "A"}, {"reward": "dense"}

    async def pause():
        with daywork.HttpClient(url, "task_manager") as http:
            async with (
                GenericEnvClient(f"{url}/task_manager") as generic,
                daywork.Client(url, "task_manager") as ours,
            ):
                await generic.reset(**dense), await ours.reset(**dense), http.reset(**dense)
                session = http.session_id
                time.sleep(90)
                results = await generic.step(add), await ours.step(add), http.step(add)
                assert http.session_id == session
                assert [result.reward for result in results] == [0.15] * 3

    asyncio.run(pause())


@every_client
def test_a_client_gives_up_after_its_patience(connect):
    with ExitStack() as server:
        url = server.enter_context(local_server())
        with connect(url, "task_manager", patience_s=0.2) as player:
            player.reset()
            server.close()
            with pytest.raises(ConnectionError, match="cannot reach the server"):
                player.step({"command": "list"})
