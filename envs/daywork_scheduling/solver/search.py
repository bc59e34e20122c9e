"""Builds a first roster, then improves it until it is proven best or time is up."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event
from time import monotonic

from daywork.files.planner import Progress
from daywork_scheduling.cost import unavoidable_cost
from daywork_scheduling.problem import Employee, Problem
from daywork_scheduling.roster import Roster
from daywork_scheduling.solver.annealer import Annealer
from daywork_scheduling.solver.exact import Exact, Part, cores
from daywork_scheduling.solver.lines import LineFinder
from daywork_scheduling.solver.market import Market
from daywork_scheduling.solver.neighbourhoods import Neighbourhoods
from daywork_scheduling.solver.race import Race

_STOP_POLL_SECONDS = 0.01


def search(problem: Problem, deadline: float, progress: Progress, stop: Event) -> Race:
    """`deadline` is a time of `time.monotonic`."""
    race = Race(deadline, unavoidable_cost(problem), progress, stop)
    if problem.soft_cover:
        market = Market(problem, race)
        problem = _first_lines(problem, race, market)
        race.offer(market.assignments(), market.objective())
        meanwhile = market.run
    else:
        annealer = Annealer(problem, race)
        annealer.first_fit()
        meanwhile = annealer.run
    _improve(Neighbourhoods(problem, race, max(1, cores() - 1)), race, meanwhile)
    return race


def _improve(parts: Neighbourhoods, race: Race, meanwhile: Callable[[], None]) -> None:
    """CP-SAT gets its own thread, so that this one can search too, and can take a Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(parts.run)
        try:
            meanwhile()
            wait([solving], race.seconds_left)
        finally:
            race.stopped.set()
            while not solving.done():
                parts.exact.stop()
                wait([solving], _STOP_POLL_SECONDS)
        solving.result()


def _first_lines(problem: Problem, race: Race, market: Market) -> Problem:
    """Gives everyone a legal line. Returns the problem less the minimum hours that none meets."""
    employees = list(problem.employees)
    unplaced = [
        each
        for each in employees
        if race.seconds_left and not market.enter(each.index, LineFinder(problem, each))
    ]
    for position, employee in enumerate(unplaced):
        share = race.seconds_left / (len(unplaced) - position + 1)
        if not _place_exactly(problem, employee, market, share):
            relaxed = replace(employee, contract=replace(employee.contract, min_minutes=0))
            employees[employee.index] = relaxed
            market.enter(employee.index, LineFinder(problem, relaxed))
    return replace(problem, employees=tuple(employees))


def _place_exactly(problem: Problem, employee: Employee, market: Market, seconds: float) -> bool:
    if not seconds:
        return False
    part = Part({employee: problem.shifts}, range(len(problem.calendar)))
    until = monotonic() + seconds
    line = Exact(problem, cores()).solve(Roster(problem), part, until, first_only=True).assignments
    if line is not None:
        market.place(employee.index, line)
    return line is not None
