"""The command, and the toy as a third party's installed package."""

import json
import os
import subprocess

import pytest
import requests

import daywork
from daywork import cli
from daywork.core import registry
from support.processes import BIN, Server


@pytest.fixture
def command(installed, tmp_path):
    def run(*arguments):
        return subprocess.run(
            [BIN / "daywork", *arguments],
            env=os.environ | installed,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )

    return run


def test_the_audit_passes_the_sound_toy_and_catches_the_farm_and_the_leak(command, tmp_path):
    result = command("audit", "--task", "label", "--seeds", "2", "--workers", "2")
    lines = result.stdout.splitlines()
    breaches = {line.split(":")[0] for line in lines if line.startswith("BREACH")}
    assert result.returncode == 1
    assert {"BREACH farm/label, out-earn", "BREACH leak/label, leak"} <= breaches
    assert not [name for name in breaches if "parcels/" in name or "bare/" in name]
    assert any("has no oracle (bare/label)" in line for line in lines if "NOT CHECKED" in line)

    [evidence] = tmp_path.glob(".daywork/audit/*/episodes.jsonl")
    records = [json.loads(line) for line in evidence.read_text().splitlines()]
    assert {record["options"]["reward"] for record in records} == {"dense"}
    cheat, oracle = [record for record in records if record["env"] == "farm"][:2]
    assert sum(cheat["rewards"]) > sum(oracle["rewards"])
    assert cheat["score"] < oracle["score"]


@pytest.mark.slow
def test_the_evidence_can_be_replayed(command, tmp_path):
    command("audit", "--env", "farm", "--seeds", "1", "--config", '{"parcels": 4}')
    [folder] = tmp_path.glob(".daywork/audit/*")
    assert command("replay", folder).returncode == 0


def test_a_clean_audit_exits_with_0_and_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["audit", "--task", "focus/task_1", "--seeds", "1"]) == 0
    assert "Breaches: 0. Checks that could not run: 0." in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--env", "chess"], "unknown value 'chess'"),
        (["--config", '{"hints": true}'], "scheduling/task_easy: config.hints: unknown field"),
    ],
)
def test_a_bad_choice_is_refused_before_any_play(arguments, words, capsys):
    assert cli.main(["audit", *arguments]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.slow
def test_the_toy_gets_the_server_and_both_clients(installed, monkeypatch):
    monkeypatch.syspath_prepend(installed["PYTHONPATH"].split(os.pathsep)[0])
    monkeypatch.setattr(registry, "_entry_points", registry._entry_points.__wrapped__)
    with Server(env=installed) as server:
        assert requests.get(f"{server.url}/parcels/tasks").json()["tasks"][0]["id"] == "label"
        socket = daywork.Client(server.url, "parcels").sync()
        for client in (socket, daywork.HttpClient(server.url, "parcels")):
            with client as env:
                seen = env.reset(seed=1).observation
                while not seen.done:
                    env.step({"action_type": "write", "digit": sum(map(int, seen.code)) % 10})
                    seen = env.step({"action_type": "send"}).observation
                assert seen.grade.passed
