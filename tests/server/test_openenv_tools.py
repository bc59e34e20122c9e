"""OpenEnv's own client, server and validator accept Daywork."""

import subprocess
import sys
from contextlib import contextmanager
from pkgutil import resolve_name
from threading import Thread

import pytest
import uvicorn
from openenv.core import GenericEnvClient
from openenv.core.env_server import create_app

import daywork
from daywork.core.registry import env_names, get_spec
from support.episodes import actions_of, every_env
from support.processes import ROOT, eventually, free_port

OPENENV = [
    sys.executable,
    "-c",
    "from daywork.core.lazy import skip_gradio; skip_gradio()\n"
    "from openenv.cli.__main__ import main; main()",
]


def assert_plays_a_full_episode(url, env, prefix=""):
    task_id = get_spec(env).tasks[1].id
    actions = actions_of(env, task_id)
    with GenericEnvClient(base_url=url).sync() as client:
        assert client.reset(task_id=prefix + task_id, seed=1).reward is None
        for action in actions:
            result = client.step(get_spec(env).action_model(**action))
        assert client.state()["step_count"] == len(actions)
    expected = daywork.make(env).reset(task_id=task_id, seed=1, replay=actions)
    assert result.done
    assert result.observation["grade"]["score"] == expected.score


@contextmanager
def stock_server(spec):
    app = create_app(resolve_name(spec.environment), spec.action_model, spec.observation_model)
    port = free_port()
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_level="critical"))
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    eventually(lambda: server.started)
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        server.should_exit = True
        thread.join()


@every_env
def test_the_generic_client_plays_at_the_root_and_at_the_mount(url, env):
    assert_plays_a_full_episode(url, env, prefix=f"{env}/")
    assert_plays_a_full_episode(f"{url}/{env}", env)


@every_env
def test_each_class_works_under_a_plain_create_app(env):
    with stock_server(get_spec(env)) as stock_url:
        assert_plays_a_full_episode(stock_url, env)


@pytest.mark.slow
@pytest.mark.parametrize("site", ["", *(f"/{env}" for env in env_names())])
def test_the_validator_passes_a_running_site(url, site):
    subprocess.run([*OPENENV, "validate", "--url", url + site], check=True)


@pytest.mark.slow
def test_the_validator_passes_the_repository():
    subprocess.run([*OPENENV, "validate", "--level", "static"], cwd=ROOT, check=True)
