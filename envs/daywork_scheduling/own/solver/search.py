"""Builds a first roster, then improves it until it is proven best or time is up."""

from threading import Event

from daywork.files.planner import Progress
from daywork_scheduling.own.solver.dated.search import search_dated
from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import unavoidable_cost
from daywork_scheduling.world.problem import RosterProblem


def search(problem: RosterProblem, deadline: float, progress: Progress, stop: Event) -> SearchState:
    """`deadline` is a time of `time.monotonic`. The first roster is built even if it has passed."""
    state = SearchState(deadline, unavoidable_cost(problem), progress, stop)
    if problem.soft_cover:
        from daywork_scheduling.own.solver.benchmark import search_benchmark

        search_benchmark(problem, state)
    else:
        search_dated(problem, state)
    return state
