"""Workers on a running Ray cluster."""

import logging
import pickle
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from urllib.parse import urlsplit

from daywork.core.errors import ProtocolError
from daywork.evaluation.batches import Worker
from daywork.evaluation.player import Played, Work
from daywork.evaluation.pool import WorkerDied
from daywork.evaluation.runs import Job
from daywork.evaluation.worker import play_batch

# An episode that waits for a model needs little of a core, but still a process's memory.
_CORES_WHILE_WAITING = 0.25


@contextmanager
def cluster_workers(work: Work, address: str, most: int | None) -> Iterator[list[Worker]]:
    """`most` workers, or else two for each core, so that a core's next batch is always queued."""
    if find_spec("ray") is None:
        raise ProtocolError('ray: it is not installed; run pip install ".[ray]" in the checkout')
    if address == "local":
        raise ProtocolError("ray: name a running cluster; without --ray, local cores are used")
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        _check_reachable(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ImportError, RuntimeError, ValueError) as error:
        raise ProtocolError(f"ray: cannot join {address}: {error}") from None
    try:
        cores = _CORES_WHILE_WAITING if work.mostly_waits else 1
        task = ray.remote(num_cpus=cores)(play_batch)
        # The agent may hold a key, so it travels with each task: Ray writes its runtime
        # environments to logs, and may spill its object store to disk.
        agent, plan = pickle.dumps(work.agent), ray.put(pickle.dumps(work.plan))

        def play(jobs: list[Job]) -> Played:
            try:
                answer = ray.get(task.remote(agent, plan, work.url, pickle.dumps(jobs)))
            except RayTaskError as error:
                raise ProtocolError(f"ray: {error.cause}") from None
            except RayError as error:
                # Ray has by now tried other workers.
                raise WorkerDied(type(error).__name__) from None
            played: Played = pickle.loads(answer)
            return played

        count = most or 2 * max(1, int(ray.cluster_resources().get("CPU", 0)))
        yield [nullcontext(play) for _ in range(count)]
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray would try a mistyped address for many minutes."""
    head = urlsplit(address if "://" in address else f"//{address}")
    if head.hostname and head.port:
        socket.create_connection((head.hostname, head.port), timeout=10).close()
