"""Real servers on loopback."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

from daywork.agents.endpoint import KEY_VARIABLES

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def python_path(*folders):
    """The variable that lets a child process import from these folders too."""
    paths = filter(None, [*folders, os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(map(str, paths))}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """`daywork serve` with these flags, or `command`, in which `{port}` is filled in."""

    def __init__(self, *flags, command=None, env=None, **popen):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        command = command or [BIN / "daywork", "serve", "--port", "{port}", *flags]
        self.command = [str(part).replace("{port}", str(self.port)) for part in command]
        inherited = {key: value for key, value in os.environ.items() if key not in KEY_VARIABLES}
        self.popen = {"env": inherited | (env or {}), **popen}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self.command, **self.popen)
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                requests.get(f"{self.url}/health", timeout=60).raise_for_status()
                return
            except requests.RequestException:
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"{self.command} did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def sessions(self):
        return requests.get(f"{self.url}/health").json()["sessions"]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
