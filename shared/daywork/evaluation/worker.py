"""What runs in a worker. Arguments come pickled, so nothing imports Gradio before it is skipped."""

import os
import pickle
import signal
import sys
import time
from functools import cache, lru_cache
from tempfile import TemporaryFile
from threading import Thread
from typing import TYPE_CHECKING, Any

from daywork.core.lazy import skip_gradio

if TYPE_CHECKING:
    from daywork.evaluation.player import Player


def call_in_worker(call: bytes) -> tuple[Any, str]:
    """The call's result, and what it printed."""
    _set_up()
    # AnyIO sends results on standard output, and never reads the pipe of standard error.
    results = os.dup(1)
    with TemporaryFile() as printed:
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
        try:
            result = pickle.loads(call)()
        finally:
            os.dup2(results, 1)
            os.close(results)
        printed.seek(0)
        return result, printed.read().decode(errors="replace")


@cache
def _set_up() -> None:
    def exit_with(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    # On Ctrl-C the parent kills its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with, args=(os.getppid(),), daemon=True).start()
    sys.stdout = sys.stderr = sys.__stderr__
    skip_gradio()


def play_batch(agent: bytes, plan: bytes, url: str | None, jobs: bytes) -> bytes:
    skip_gradio()
    return pickle.dumps(_player(agent, plan, url).play(pickle.loads(jobs)))


@lru_cache(maxsize=1)
def _player(agent: bytes, plan: bytes, url: str | None) -> "Player":
    from daywork.core.registry import select_tasks
    from daywork.evaluation.player import Player, Work

    work = Work(pickle.loads(agent), pickle.loads(plan), url)
    installed = {f"{spec.name}/{task.id}": task.version for spec, task in select_tasks()}
    if missing := work.plan.tasks.items() - installed.items():
        task, version = min(missing)
        raise LookupError(f"a node does not have version {version} of {task}")
    return Player(work)
