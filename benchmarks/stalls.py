"""How long another session waits while the server handles its heaviest requests."""

import subprocess
import time
from collections.abc import Iterator

import orjson
from harness import DAYWORK, Server, frame, print_table, serving
from websockets.sync.client import connect

BREAK = {"action_type": "take_break", "reasoning": ""}
HEAVY = {
    "Largest roster": (
        "/scheduling/reset",
        {"task_id": "task_hard", "config": {"employees": 500, "shifts": 2000, "days": 112}},
    ),
    "Largest `plan`": (
        "/task_manager/reset",
        {"task_id": "plan", "config": {"tasks": 200}},
    ),
    "Longest `replay`": (
        "/focus/reset",
        {"task_id": "task_3", "config": {"days": 365}, "replay": [BREAK] * 50_000},
    ),
    "Every `train` row": ("/task_manager/tasks", {"split": "train"}),
    "First `/baseline`": ("/baseline", {}),
}


def rows(server: Server) -> Iterator[list[str]]:
    with connect(server.socket_url()) as other:
        other.send(frame("reset", {"view": "text"}))
        other.recv()
        for name, (path, body) in HEAVY.items():
            # In another process, so that sending it does not slow the session being timed.
            curl = ["curl", "-sSf", "-o", "/dev/null", "--data-binary", "@-", server.url + path]
            heavy = subprocess.Popen(curl, stdin=subprocess.PIPE)
            heavy.stdin.write(orjson.dumps(body))
            heavy.stdin.close()
            start, waits = time.perf_counter(), []
            while heavy.poll() is None:
                sent = time.perf_counter()
                other.send(frame("step", {"action_type": "noop"}))
                other.recv()
                waits.append(time.perf_counter() - sent)
                time.sleep(0.002)
            assert heavy.returncode == 0
            yield [name, f"{(time.perf_counter() - start) * 1e3:.0f}", f"{max(waits) * 1e3:.0f}"]


def run() -> None:
    header = ["Request", "It takes, ms", "Another session's longest wait, ms"]
    with serving(DAYWORK) as server:
        print_table("Heavy requests", header, rows(server))
