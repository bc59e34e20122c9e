"""The search under the benchmark's rules: pricing in this thread, and CP-SAT in another."""

from dataclasses import replace
from time import monotonic

from daywork_scheduling.own.solver.exact import ExactSolver, Part, cores
from daywork_scheduling.own.solver.lines import LineFinder
from daywork_scheduling.own.solver.neighbourhoods import Neighbourhoods
from daywork_scheduling.own.solver.pricing import ShiftPricing
from daywork_scheduling.own.solver.state import SearchState, side_by_side
from daywork_scheduling.world.problem import Employee, RosterProblem
from daywork_scheduling.world.roster import Roster


def search_benchmark(problem: RosterProblem, state: SearchState) -> None:
    pricing = ShiftPricing(problem, state)
    problem = _first_lines(problem, state, pricing)
    state.offer(pricing.assignments(), pricing.objective())
    parts = Neighbourhoods(problem, state, max(1, cores() - 1))
    side_by_side(state, pricing.run, parts.run, parts.exact.stop)


def _first_lines(
    problem: RosterProblem, state: SearchState, pricing: ShiftPricing
) -> RosterProblem:
    """Gives everyone a legal line. Returns the problem with unreachable minimum hours dropped."""
    employees = list(problem.employees)
    # Only Ctrl-C cuts this short, since a roster without it would be empty.
    unplaced = [
        each
        for each in employees
        if not state.stopped.is_set()
        and not pricing.add_employee(each.index, LineFinder(problem, each))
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
