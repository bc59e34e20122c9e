"""CP-SAT on part of a roster, or on all of it, with the rest held fixed."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from time import monotonic

from ortools.sat.python import cp_model

from daywork_scheduling.own.solver.formulation import Formulation
from daywork_scheduling.world.cost import SOFT_COST, SPREAD_HOUR_COST
from daywork_scheduling.world.problem import DAY, HOUR, Assignment, Employee, RosterProblem, Shift
from daywork_scheduling.world.roster import Roster

MOST_WORKERS = 8
# The portfolio's own default leaves the full linear relaxation out until it has many workers.
_SUBSOLVERS = ("max_lp", "core", "quick_restart", "reduced_costs", "no_lp")


@dataclass(frozen=True)
class Part:
    """On these days each of these employees may hold any of their choices, and no other shift."""

    choices: Mapping[Employee, Sequence[Shift]]
    days: range


@dataclass(frozen=True)
class Answer:
    # All that the part's employees hold, or None if nothing legal was found.
    assignments: list[Assignment] | None
    proven: bool


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(MOST_WORKERS, len(usable) if usable else os.cpu_count() or 1)


class ExactSolver:
    """One solver, which another thread may stop."""

    def __init__(self, problem: RosterProblem, workers: int) -> None:
        # S1 is priced by the hour here, not as one breach.
        self._problem = replace(problem, rules=tuple(r for r in problem.rules if r != "S1"))
        self._prices_spread = "S1" in problem.rules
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
    ) -> Answer:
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
            return Answer(None, False)
        self._solver.parameters.max_time_in_seconds = max(0, until - monotonic())
        listener = _Listener(formulation, on_solution) if on_solution else None
        status = self._solver.solve(model, listener)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return Answer(None, status == cp_model.INFEASIBLE)
        return Answer(_held(formulation, self._solver.boolean_value), status == cp_model.OPTIMAL)

    def _costs(
        self, roster: Roster, formulation: Formulation, part: Part
    ) -> Iterator[cp_model.LinearExprT]:
        """The objective of `cost.CostedRoster`, less what this part cannot change."""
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
                pair = employee.index, shift.index
                if weight := problem.off_requests.get(pair, 0) - problem.on_requests.get(pair, 0):
                    yield weight * held
        for breaches in formulation.breaches.values():
            yield SOFT_COST * sum(breaches)
        if self._prices_spread:
            yield SPREAD_HOUR_COST * self._hours_of_unevenness(roster, formulation)

    def _hours_of_unevenness(self, roster: Roster, formulation: Formulation) -> cp_model.IntVar:
        model, days = formulation.model, range(len(self._problem.calendar))
        ceiling = (len(days) + 2) * DAY
        fewest, most = (model.new_int_var(0, ceiling, "") for _ in range(2))
        for row in roster.rows:
            modelled = row.employee in formulation.holds
            minutes = formulation.minutes(row.employee, days) if modelled else row.minutes
            model.add(fewest <= minutes)
            model.add(most >= minutes)
        excess = model.new_int_var(0, ceiling // HOUR, "")
        model.add(most - fewest <= self._problem.max_spread + HOUR * excess)
        return excess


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
