"""Builds a first roster, then improves it until it is proven best or time is up."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event
from time import monotonic

from daywork.files.planner import Progress
from daywork_scheduling.own.solver.annealer import Annealer
from daywork_scheduling.own.solver.exact import ExactSolver, Part, cores
from daywork_scheduling.own.solver.lines import LineFinder
from daywork_scheduling.own.solver.neighbourhoods import Neighbourhoods
from daywork_scheduling.own.solver.pricing import ShiftPricing
from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import unavoidable_cost
from daywork_scheduling.world.problem import Employee, RosterProblem
from daywork_scheduling.world.roster import Roster

_STOP_POLL_SECONDS = 0.01


def search(problem: RosterProblem, deadline: float, progress: Progress, stop: Event) -> SearchState:
    """`deadline` is a time of `time.monotonic`."""
    state = SearchState(deadline, unavoidable_cost(problem), progress, stop)
    if problem.soft_cover:
        pricing = ShiftPricing(problem, state)
        problem = _first_lines(problem, state, pricing)
        state.offer(pricing.assignments(), pricing.objective())
        meanwhile = pricing.run
    else:
        annealer = Annealer(problem, state)
        annealer.first_fit()
        meanwhile = annealer.run
    _improve(Neighbourhoods(problem, state, max(1, cores() - 1)), state, meanwhile)
    return state


def _improve(parts: Neighbourhoods, state: SearchState, meanwhile: Callable[[], None]) -> None:
    """CP-SAT gets its own thread, so that this one can search too, and can take a Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(parts.run)
        try:
            meanwhile()
            wait([solving], state.seconds_left)
        finally:
            state.stopped.set()
            while not solving.done():
                parts.exact.stop()
                wait([solving], _STOP_POLL_SECONDS)
        solving.result()


def _first_lines(
    problem: RosterProblem, state: SearchState, pricing: ShiftPricing
) -> RosterProblem:
    """Gives everyone a legal line. Returns the problem with unreachable minimum hours dropped."""
    employees = list(problem.employees)
    unplaced = [
        each
        for each in employees
        if state.seconds_left and not pricing.add_employee(each.index, LineFinder(problem, each))
    ]
    for position, employee in enumerate(unplaced):
        share = state.seconds_left / (len(unplaced) - position + 1)
        if not _place_exactly(problem, employee, pricing, share):
            relaxed = replace(employee, contract=replace(employee.contract, min_minutes=0))
            employees[employee.index] = relaxed
            pricing.add_employee(employee.index, LineFinder(problem, relaxed))
    return replace(problem, employees=tuple(employees))


def _place_exactly(
    problem: RosterProblem, employee: Employee, pricing: ShiftPricing, seconds: float
) -> bool:
    if not seconds:
        return False
    part = Part({employee: problem.shifts}, range(len(problem.calendar)))
    until = monotonic() + seconds
    solver = ExactSolver(problem, cores())
    line, _ = solver.solve(Roster(problem), part, until, first_only=True)
    if line is not None:
        pricing.place(employee.index, line)
    return line is not None
