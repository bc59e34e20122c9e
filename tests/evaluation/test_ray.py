"""A two-worker Ray cluster on loopback."""

import os
import secrets
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil
import pytest

from support.evaluation import (
    EASY,
    SOLVES_EASY,
    daywork,
    lines_in,
    records_of,
    running,
    workers_in,
)
from support.processes import BIN, ROOT, eventually, free_port, python_path
from support.scripted_model import ScriptedModel

pytestmark = pytest.mark.train


def kill_with_children(node):
    with suppress(psutil.NoSuchProcess):
        for process in [node, *node.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    node.wait()


@pytest.fixture(scope="module")
def cluster():
    pytest.importorskip("ray")
    with ExitStack() as stack:
        # Not pytest's folder, whose name is too long for Ray's sockets.
        home = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        # Without this file the head asks cloud metadata services where it is, even when usage
        # statistics are off.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        env = {
            "HOME": str(home),
            "RAY_USAGE_STATS_ENABLED": "0",
            # Or else it would still report that they are off.
            "RAY_USAGE_STATS_REPORT_URL": "",
            # On any system this keeps Ray on loopback, and from looking up its outside address.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            **python_path(ROOT / "tests"),
            "WATCH": str(home),
            "PAUSE_S": "0.1",
        }
        port, log = free_port(), home / "start.log"
        command = [BIN / "ray", "start", "--head", "--block", "--num-cpus=2", f"--port={port}"]
        command += ["--node-ip-address=127.0.0.1", f"--temp-dir={home}/ray"]
        command += ["--include-dashboard=false", "--disable-usage-stats"]
        node = psutil.Popen(
            [*command, "--object-store-memory=80000000"],
            env=os.environ | env | {"PYTHONUNBUFFERED": "1"},
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(kill_with_children, node)
        eventually(lambda: "runtime started" in log.read_text() or node.poll(), 120)
        assert node.poll() is None, log.read_text()
        yield SimpleNamespace(address=f"127.0.0.1:{port}", env=env, home=home)


def test_an_address_where_nothing_listens_is_refused(tmp_path, capsys):
    pytest.importorskip("ray")
    address = f"127.0.0.1:{free_port()}"
    assert daywork("eval", "--agent", "greedy", *EASY, "--ray", address, "--out", tmp_path) == 2
    assert f"cannot join {address}" in capsys.readouterr().err


def test_a_model_plays_on_the_cluster_and_its_key_reaches_no_file(cluster, tmp_path):
    command = ["eval", "--agent", "llm", *EASY, "--episodes", 4, "--concurrency", 2]
    command += ["--ray", cluster.address, "--out", tmp_path]
    with ScriptedModel(SOLVES_EASY) as model, running(*command, env=cluster.env | model.env) as run:
        assert run.wait(180) == 0
    assert [record["score"] for record in records_of(tmp_path)] == [1] * 4
    files = [file for file in (*cluster.home.rglob("*"), *tmp_path.iterdir()) if file.is_file()]
    assert any(file.name == "raylet.out" for file in files)
    assert not [file for file in files if model.env["API_KEY"].encode() in file.read_bytes()]


def test_the_episodes_are_those_of_one_process_though_a_worker_is_killed(
    cluster, tmp_path, monkeypatch
):
    command = ["eval", "--agent", "support.evaluation:Watched", "--env", "focus", "--episodes", 20]
    with running(*command, "--ray", cluster.address, "--out", tmp_path, env=cluster.env) as run:
        eventually(lambda: lines_in(tmp_path), 120)
        (cluster.home / "die").touch()
        assert run.wait(180) == 0
    assert not (cluster.home / "die").exists()
    workers = workers_in(cluster.home)
    assert len(workers) >= 2 and set(workers.values()) == {"None"}

    monkeypatch.setenv("WATCH", str(tmp_path))
    assert daywork(*command, "--workers", 1, "--out", tmp_path / "alone") == 0
    assert records_of(tmp_path) == records_of(tmp_path / "alone")
