"""Some people's days of a dated roster as a CP-SAT model, with all else held as it is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from time import monotonic

from ortools.sat.python import cp_model

from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.world.cost import SHARE_COSTS, SOFT_COST
from daywork_scheduling.world.dated_rules import can_take
from daywork_scheduling.world.problem import HOUR, Assignment, Employee, RosterProblem, Shift

Expression = cp_model.LinearExprT
Holds = dict[Shift, cp_model.IntVar]
total = cp_model.LinearExpr.sum


class PartModel:
    """A limit that the held assignments pass already is closed to more, but is no fault."""

    def __init__(
        self,
        problem: RosterProblem,
        clashes: Clashes,
        assignments: Iterable[Assignment],
        people: Collection[int],
        days: Collection[int],
    ) -> None:
        self._problem, self._clashes, self.model = problem, clashes, cp_model.CpModel()
        self._days = {day for day in days if day >= problem.first_free_day}
        now, fixed = set(assignments), set(problem.fixed)
        self.held = [
            (person, shift)
            for person, shift in now
            if person not in people or shift.day not in self._days or (person, shift) in fixed
        ]
        taken, own = Counter(shift for _, shift in self.held), defaultdict(list)
        for person, shift in self.held:
            own[person].append(shift)
        shifts = [s for day in sorted(self._days) for s in clashes.on_day[day]]
        self.room = {s: s.headcount - taken[s] for s in shifts if s.headcount > taken[s]}
        self.holders: dict[Shift, dict[int, cp_model.IntVar]] = {s: {} for s in self.room}
        self._soft: list[Expression] = []
        for person in people:
            self._add_person(problem.employees[person], own[person])
        self.short = {s: self.model.new_int_var(0, room, "") for s, room in self.room.items()}
        for shift, room in self.room.items():
            self.model.add(total([*self.holders[shift].values(), self.short[shift]]) == room)
        # The roster's objective, less what this part cannot change.
        self.cost = total([*self._soft, *(s.demand * short for s, short in self.short.items())])
        self.hint(now)

    def hint(self, assignments: Collection[Assignment]) -> None:
        self.model.clear_hints()  # type: ignore[no-untyped-call]
        for shift, holders in self.holders.items():
            for person, holds in holders.items():
                self.model.add_hint(holds, (person, shift) in assignments)

    def minimise(
        self, goal: Expression, solver: cp_model.CpSolver, until: float
    ) -> tuple[list[Assignment] | None, bool]:
        """The whole roster, if one was found, and whether this part of it is proven best."""
        self.model.minimize(goal)
        solver.parameters.max_time_in_seconds = max(0, until - monotonic())
        status = solver.solve(self.model)
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return None, False
        chosen = [
            (person, shift)
            for shift, holders in self.holders.items()
            for person, holds in holders.items()
            if solver.boolean_value(holds)
        ]
        return self.held + chosen, status == cp_model.OPTIMAL

    def _add_person(self, employee: Employee, own: list[Shift]) -> None:
        problem, model, clashes = self._problem, self.model, self._clashes
        barred = sum(1 << shift.index for shift in own)
        holds: Holds = {}
        on_day: defaultdict[int, Holds] = defaultdict(dict)
        for shift in self.room:
            if not clashes.of[shift.index] & barred and can_take(problem, employee, shift):
                held = self.holders[shift][employee.index] = model.new_bool_var("")
                holds[shift] = on_day[shift.day][shift] = held
                if not employee.likes(shift):
                    self._soft.append(SOFT_COST * held)
        groups = (tuple(s for s in c if s in holds) for day in on_day for c in clashes.cliques(day))
        for group in dict.fromkeys(groups):
            if len(group) > 1:
                model.add_at_most_one([holds[shift] for shift in group])
        limits = [(range(day, day + 1), problem.max_day) for day in on_day]
        weeks = dict.fromkeys(problem.calendar.weeks[day] for day in on_day)
        for days, limit in limits + [(week, employee.max_week_minutes) for week in weeks]:
            room = max(0, limit - sum(shift.minutes for shift in own if shift.day in days))
            free = [(s, held) for day in days for s, held in on_day.get(day, {}).items()]
            model.add(total([shift.minutes * held for shift, held in free]) <= room)

        works = self._days_with(lambda shift: True, own, on_day)
        for day, that_day in on_day.items():
            # S3 counts each shift of a day but the first, which may be one that is held.
            held_that_day, first = total(list(that_day.values())), works[day]
            if not isinstance(first, cp_model.IntVar):
                self._soft.append(SOFT_COST * held_that_day)
            elif not self._all_clash(that_day):
                self._soft.append(SOFT_COST * (held_that_day - first))
        for excess in _past_limit(works, problem.max_run):
            if "H7" in problem.rules:
                model.add(excess <= 0)
            else:
                self._soft.append(SOFT_COST * (breach := model.new_bool_var("")))
                model.add(excess <= breach)
        if "H8" in problem.rules:
            nights = self._days_with(lambda shift: shift.is_night, own, on_day)
            for excess in _past_limit(nights, problem.max_nights):
                model.add(excess <= 0)

        for kind, (low, high) in enumerate(problem.shares[employee.index]):
            amount = total([s.load[kind] * held for s, held in holds.items() if s.load[kind]])
            done = sum(shift.load[kind] for shift in own)
            unit, most = (1 if kind else HOUR), done + low + sum(s.load[kind] for s in holds)
            outside = model.new_int_var(0, most // unit + 1, "")
            model.add(amount + unit * outside >= low - done)
            model.add(amount - unit * outside <= high - done)
            self._soft.append(SHARE_COSTS[kind] * outside)

    def _all_clash(self, shifts: Collection[Shift]) -> bool:
        bits = sum(1 << shift.index for shift in shifts)
        return all(self._clashes.of[shift.index] & bits == bits for shift in shifts)

    def _days_with(
        self, counts: Callable[[Shift], bool], own: list[Shift], on_day: dict[int, Holds]
    ) -> dict[int, Expression]:
        """For each day that may have such a shift, whether it does: a variable, or 1."""
        found: dict[int, Expression] = {shift.day: 1 for shift in own if counts(shift)}
        for day, that_day in on_day.items():
            holds = {shift: held for shift, held in that_day.items() if counts(shift)}
            if holds and day not in found:
                found[day] = any_held = self.model.new_bool_var("")
                if self._all_clash(holds):
                    self.model.add_exactly_one([~any_held, *holds.values()])
                else:
                    self.model.add_max_equality(any_held, list(holds.values()))
        return found


def _past_limit(days: dict[int, Expression], limit: int) -> Iterator[cp_model.LinearExpr]:
    """For each run that the model could make too long, what is 1 if it does and else no more."""
    for first in days:
        window = range(first, first + limit + 1)
        if all(day in days for day in window):
            run = [days[day] for day in window]
            if not all(isinstance(each, int) for each in run):
                yield total(run) - limit


def new_solver(workers: int) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = workers
    solver.parameters.linearization_level = 2
    solver.parameters.catch_sigint_signal = False
    # These cost more than they save on models that get a second or two.
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.max_presolve_iterations = 1
    return solver
