"""Runs the app on uvicorn, tuned for many small messages on many sockets."""

import gc
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

import uvicorn
from fastapi import FastAPI

from daywork.core.limits import MAX_MESSAGE_BYTES
from daywork.server.app import create_server
from daywork.server.sessions import SessionStore
from daywork.server.settings import Settings

_PING_INTERVAL_S = 30.0
_BACKLOG = 4_096
_CLEANUP_INTERVAL_S = 5
# In Python's allocated blocks: more than one session holds, and a margin for everything else.
_BLOCKS_PER_SLOT = 2_000
_SPARE_BLOCKS = 500_000


class _MemoryCleanup:
    """Runs full garbage collections only when memory outgrows the sessions that are open.

    Python would run them as episodes come and go, and with 10,000 sessions each stops the server
    for a second. Daywork's own episodes have no cycles, but another package's may.
    """

    def __init__(self, store: SessionStore) -> None:
        self._store = store
        gc.set_threshold(2_000, 10, 2**30)
        gc.collect()
        self._baseline = self._blocks_outside_sessions()

    async def __call__(self) -> None:
        self._store.expire()
        if self._blocks_outside_sessions() > self._baseline + _SPARE_BLOCKS:
            gc.collect()
            self._baseline = max(self._baseline, self._blocks_outside_sessions())

    def _blocks_outside_sessions(self) -> int:
        return sys.getallocatedblocks() - self._store.slots_used * _BLOCKS_PER_SLOT


def serve(host: str, port: int, settings: Settings) -> None:
    app = create_server(settings)
    cleanup = _MemoryCleanup(app.state.store)
    config = _config(app, settings, callback_notify=cleanup, timeout_notify=_CLEANUP_INTERVAL_S)
    listener = _listen(host, port)
    _tune_process()
    print(f"Daywork is at http://{host}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(config).run([listener])


@contextmanager
def local_server(settings: Settings | None = None) -> Iterator[str]:
    """Serves from a thread of this process on a free loopback port, and yields the address."""
    settings = settings or Settings()
    server = uvicorn.Server(_config(create_server(settings), settings))
    with _listen("127.0.0.1", 0) as listener:
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _config(app: FastAPI, settings: Settings, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        # Compression costs more CPU than a step does, and a buffer for each socket.
        ws_per_message_deflate=False,
        ws_ping_interval=min(_PING_INTERVAL_S, settings.idle_timeout_s),
        # A trainer that blocks its event loop while it generates answers no ping for minutes.
        ws_ping_timeout=settings.idle_timeout_s,
        # Longer than a proxy keeps an idle connection, so none is closed under a request.
        timeout_keep_alive=120,
        timeout_graceful_shutdown=3,
        backlog=_BACKLOG,
        # The access log would hold session ids.
        access_log=False,
        log_level="warning",
        **more,
    )


def _tune_process() -> None:
    if sys.platform != "win32":
        import resource

        # Each socket is a file, and the usual soft limit is 1,024.
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    # The loop takes the GIL for each callback; at the default 5 ms a busy worker starves it.
    sys.setswitchinterval(0.0002)
