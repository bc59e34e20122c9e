"""CP-SAT on part of a roster, or on all of it, with the rest held fixed."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from time import monotonic

from ortools.sat.python import cp_model

from daywork_scheduling.own.solver.formulation import Formulation
from daywork_scheduling.world.cost import request_costs
from daywork_scheduling.world.problem import Assignment, Employee, RosterProblem, Shift
from daywork_scheduling.world.roster import Roster

MOST_WORKERS = 8
# The portfolio's own default leaves the full linear relaxation out until it has many workers.
_SUBSOLVERS = ("max_lp", "core", "quick_restart", "reduced_costs", "no_lp")


@dataclass(frozen=True)
class Part:
    """On these days each of these employees may hold any of their choices, and no other shift."""

    choices: Mapping[Employee, Sequence[Shift]]
    days: range


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(MOST_WORKERS, len(usable) if usable else os.cpu_count() or 1)


class ExactSolver:
    """One solver, which another thread may stop."""

    def __init__(self, problem: RosterProblem, workers: int) -> None:
        self._problem, self._request_costs = problem, request_costs(problem)
        self._solver = cp_model.CpSolver()
        settings = self._solver.parameters
        settings.num_workers = workers
        settings.linearization_level = 2
        settings.catch_sigint_signal = False
        if workers > 1:
            settings.subsolvers.extend(_SUBSOLVERS[: workers // 2])

    def stop(self) -> None:
        self._solver.stop_search()

    def solve(
        self,
        roster: Roster,
        part: Part,
        until: float,
        on_solution: Callable[[list[Assignment]], None] | None = None,
        first_only: bool = False,
    ) -> tuple[list[Assignment] | None, bool]:
        """All that the part's employees hold, if any was found, and whether that is proven."""
        model = cp_model.CpModel()
        choices = {
            employee: [
                *free,
                *(s for s in roster.rows[employee.index].shifts() if s.day not in part.days),
            ]
            for employee, free in part.choices.items()
        }
        formulation = Formulation(self._problem, model, choices)
        for employee, holds in formulation.holds.items():
            row = roster.rows[employee.index]
            for shift, held in holds.items():
                if shift.day in part.days:
                    model.add_hint(held, row.holds(shift))
                else:
                    model.add(held == 1)
        if not first_only:
            model.minimize(cp_model.LinearExpr.sum(list(self._costs(roster, formulation, part))))
        if until <= monotonic():
            return None, False
        self._solver.parameters.max_time_in_seconds = max(0, until - monotonic())
        listener = _Listener(formulation, on_solution) if on_solution else None
        status = self._solver.solve(model, listener)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return None, status == cp_model.INFEASIBLE
        return _held(formulation, self._solver.boolean_value), status == cp_model.OPTIMAL

    def _costs(
        self, roster: Roster, formulation: Formulation, part: Part
    ) -> Iterator[cp_model.LinearExprT]:
        """The objective of `world.cost`, less what this part cannot change."""
        problem, model = self._problem, formulation.model
        for shift, holders in formulation.holders.items():
            if shift.day not in part.days:
                continue
            others = sum(r.employee not in part.choices for r in roster.holders.get(shift, ()))
            room = max(0, shift.headcount - others)
            short = model.new_int_var(0, room, "")
            surplus = model.new_int_var(0, len(holders) if problem.soft_cover else 0, "")
            model.add(sum(holders) + short - surplus == room)
            yield shift.demand * short + shift.surplus_cost * surplus
        for employee, holds in formulation.holds.items():
            for shift, held in holds.items():
                if weight := self._request_costs.get((employee.index, shift.index)):
                    yield weight * held


class _Listener(cp_model.CpSolverSolutionCallback):
    def __init__(self, formulation: Formulation, tell: Callable[[list[Assignment]], None]) -> None:
        super().__init__()
        self._formulation, self._tell = formulation, tell

    def on_solution_callback(self) -> None:
        self._tell(_held(self._formulation, self.boolean_value))


def _held(formulation: Formulation, is_true: Callable[[cp_model.IntVar], bool]) -> list[Assignment]:
    return [
        (employee.index, shift)
        for employee, holds in formulation.holds.items()
        for shift, held in holds.items()
        if is_true(held)
    ]
