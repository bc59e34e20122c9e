"""What the searches share: the deadline and the best roster so far."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, Lock
from time import monotonic

from daywork.files.planner import Progress
from daywork_scheduling.world.problem import Assignment

ALTERNATIVES_KEPT = 4
_STOP_POLL_SECONDS = 0.01


class SearchState:
    def __init__(self, deadline: float, lower_bound: int, progress: Progress, stop: Event) -> None:
        self.deadline = deadline
        self.assignments: list[Assignment] = []
        self.objective = float("inf")
        self.optimal = False
        # Other good rosters, newest last, which the best may borrow from.
        self.alternatives: deque[list[Assignment]] = deque(maxlen=ALTERNATIVES_KEPT)
        self.stopped = stop
        self._lower_bound, self._progress = lower_bound, progress
        self._lock = Lock()

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.stopped.is_set() else max(0.0, self.deadline - monotonic())

    def offer(
        self, assignments: Iterable[Assignment], objective: int, proven: bool = False
    ) -> None:
        """Takes a legal roster if it is no worse. Equal ones let the search cross plateaus."""
        with self._lock:
            if objective > self.objective:
                return
            if objective < self.objective:
                self._progress(objective)
            self.assignments, self.objective = list(assignments), objective
            if proven or objective <= self._lower_bound:
                self.optimal = True
                self.stopped.set()


def side_by_side(
    state: SearchState,
    here: Callable[[], None],
    exact: Callable[[], None],
    stop_exact: Callable[[], None],
) -> None:
    """CP-SAT gets its own thread, so that this one can search too, and can take a Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(exact)
        try:
            here()
            while state.seconds_left and not solving.done():
                wait([solving], _STOP_POLL_SECONDS)
        finally:
            state.stopped.set()
            while not solving.done():
                stop_exact()
                wait([solving], _STOP_POLL_SECONDS)
        solving.result()
