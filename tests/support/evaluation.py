"""Runs of `daywork eval`, and agents for its tests."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from daywork import cli
from daywork.core.registry import get_spec
from daywork.evaluation.runs import read_episodes
from support.processes import BIN, ROOT, python_path
from support.scripted_model import calls

SOLVES_EASY = calls(("add", {"title": "A"}), ("add", {"title": "B"}), ("list", {}))
EASY = ("--task", "task_manager/easy")


def daywork(*arguments):
    return cli.main([str(argument) for argument in arguments])


def records_of(folder):
    return sorted(read_episodes(folder), key=lambda r: (r["task_id"], r["seed"], r["rollout"]))


def lines_in(folder):
    file = folder / "episodes.jsonl"
    return file.read_bytes().count(b"\n") if file.exists() else 0


def figures(capsys, *arguments):
    capsys.readouterr()
    daywork(*arguments, "--json")
    return json.loads(capsys.readouterr().out)


@contextmanager
def running(*arguments, env=None):
    """`daywork` in a process of its own, which can import the agents below."""
    variables = os.environ | python_path(ROOT / "tests") | (env or {})
    with subprocess.Popen([BIN / "daywork", *map(str, arguments)], env=variables) as process:
        try:
            yield process
        finally:
            process.kill()


class Watched:
    """Idles through an episode, slowly, and notes who played it in the folder $WATCH.

    While $WATCH/die exists, the first worker to start an episode removes it and is killed.
    """

    def __init__(self):
        watch = Path(os.environ["WATCH"])
        is_worker = Path(sys.argv[0]).name in ("default_worker.py", "to_process.py")
        if is_worker:
            (watch / f"{os.getpid()}.pid").write_text(str(sys.modules.get("gradio")))
            with suppress(FileNotFoundError):
                (watch / "die").unlink()
                os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(float(os.environ.get("PAUSE_S", 0)))

    def __call__(self, seen):
        return get_spec("focus").idle_action


def workers_in(watch):
    """Each worker's id, and the Gradio that it had imported."""
    return {int(file.stem): file.read_text() for file in watch.glob("*.pid")}


def fails_on_odd_seeds(seen):
    if seen.seed % 2:
        raise ConnectionError("<b>odd</b> \x1b[2J")
    return {"command": "submit"}
