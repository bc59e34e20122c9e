"""One scripted player for every framework, and what `daywork eval` makes of it."""

import json
import os
import subprocess

from daywork import ToolSession
from daywork.core.registry import get_spec
from daywork.tools.schemas import calls_of_actions
from support.evaluation import daywork, records_of
from support.processes import python_path
from support.scripted_model import ScriptedModel, calls, says

LADDERS = ["scheduling/task_rota", "task_manager/plan", "focus/task_3"]
LEVEL = 3
# Stops any look-up or connection beyond loopback before it is made, and notes it.
_LOOPBACK_ONLY = """
import sys
def check(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in (None, "127.0.0.1", b"127.0.0.1", "::1", "localhost", b"localhost"):
        with open(__file__ + ".outside", "a") as notes:
            print(host, file=notes)
        raise OSError("not loopback")
sys.addaudithook(check)
"""


def oracle_calls(task, seed, folder):
    """One call for each of the oracle's moves."""
    flags = ("--task", task, "--level", LEVEL, "--episodes", seed + 1, "--workers", 1)
    daywork("eval", "--agent", "oracle", *flags, "--out", folder / f"oracle{seed}")
    model = get_spec(task.split("/")[0]).action_model
    actions = records_of(folder / f"oracle{seed}")[seed]["actions"]
    return [calls_of_actions([model(**action)])[0] for action in actions]


def opening_of(task, seed):
    env, task_id = task.split("/")
    return ToolSession(env, task_id=task_id, level=LEVEL, split="test", seed=seed).opening


def scripts_of(task, folder):
    """For each opening, the replies. Seed 0 is played well; seed 1 badly, and then abandoned."""
    best, other = oracle_calls(task, 0, folder), oracle_calls(task, 1, folder)
    (name, arguments), half = other[0], other[1 : len(other) // 2 + 1]
    clumsy = [
        calls(("no_such_tool", {}), other[0]),
        calls((name, '{"broken')),
        says(json.dumps({"name": name, "arguments": arguments})),
        *map(calls, half),
        *[says("I am not sure.")] * 3,
    ]
    return {opening_of(task, 0): list(map(calls, best)), opening_of(task, 1): clumsy}


def model_of(scripts):
    def reply(request):
        messages = request["messages"]
        turn = sum(each["role"] == "assistant" for each in messages)
        script = scripts[messages[1]["content"]]
        status, answer = script[min(turn, len(script) - 1)]
        named = {"id": f"r{turn}", "object": "chat.completion", "created": 0, "model": "scripted"}
        return status, answer | named if status == 200 else answer

    return ScriptedModel(reply)


def eval_records(task, model, folder, monkeypatch):
    for name, value in model.env.items():
        monkeypatch.setenv(name, value)
    flags = ("--task", task, "--level", LEVEL, "--episodes", 2, "--out", folder / "eval")
    daywork("eval", "--agent", "llm", *flags)
    good, clumsy = records = records_of(folder / "eval")
    assert good["score"] > 0.9 > clumsy["score"] and "unusable" in clumsy["gave_up"]
    return records


def run_on_loopback(command, folder, **variables):
    (folder / "sitecustomize.py").write_text(_LOOPBACK_ONLY)
    inherited = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
    env = inherited | python_path(folder) | {"HOME": str(folder)} | variables
    command = list(map(str, command))
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=300)
    outside = folder / "sitecustomize.py.outside"
    assert not outside.exists(), outside.read_text()
    return done
