"""Improves the best roster by solving one part of it after another, and tries for a proof."""

from collections.abc import Callable
from random import Random
from time import monotonic

from daywork_scheduling.own.solver.exact import ExactSolver, Part
from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import CostedRoster
from daywork_scheduling.world.problem import WEEK, Assignment, Employee, RosterProblem, Shift

# Sizes count the assignments left to decide.
FIRST_SIZE, LEAST_SIZE, MOST_SIZE, GROWTH = 400, 50, 6_000, 1.25
# A part also models every day of each of its employees, and stating those takes time.
MOST_EMPLOYEE_DAYS = 2_000
SECONDS_A_PART = 1.5
# A problem this small is also solved whole, which can prove a roster best. The two ways take
# turns, each twice as long as the last.
MOST_SIZE_WHOLE = 1_000
FIRST_TURN_SECONDS = 12.0
# The pricing search gets this long first, to find a good hint for the whole model.
HEAD_START_SECONDS_A_CHOICE = 0.001


class Neighbourhoods:
    def __init__(self, problem: RosterProblem, state: SearchState, workers: int) -> None:
        self.exact = ExactSolver(problem, workers)
        self._problem, self._state = problem, state
        self._roster = CostedRoster(problem)
        self._rng = Random(0)
        self._days = range(len(problem.calendar))
        self._shifts_on: list[list[Shift]] = [[] for _ in self._days]
        for shift in problem.shifts:
            self._shifts_on[shift.day].append(shift)
        self._hard_rules = [rule for rule in self._roster.rules.values() if rule.hard]
        kinds = [self._few_people, self._few_days, self._blend]
        self._sizes = dict.fromkeys(kinds, float(FIRST_SIZE))

    def run(self) -> None:
        state, whole = self._state, self._whole()
        if whole is None:
            self._improve_parts(state.seconds_left)
            return
        size = sum(map(len, whole.choices.values()))
        state.stopped.wait(min(HEAD_START_SECONDS_A_CHOICE * size, state.seconds_left / 10))
        turn = min(FIRST_TURN_SECONDS, state.seconds_left / 2)
        while state.seconds_left:
            self._roster.become(state.assignments)
            self._solve(whole, turn, is_whole=True)
            self._improve_parts(turn)
            turn *= 2

    def _improve_parts(self, seconds: float) -> None:
        until = monotonic() + seconds
        while self._state.seconds_left and monotonic() < until:
            kind, size = self._rng.choice(list(self._sizes.items()))
            self._roster.become(self._state.assignments)
            proven = self._solve(kind(size), SECONDS_A_PART)
            size *= GROWTH if proven else 1 / GROWTH
            self._sizes[kind] = min(MOST_SIZE, max(LEAST_SIZE, size))

    def _solve(self, part: Part, seconds: float, is_whole: bool = False) -> bool:
        """Whether the part's best was proven."""
        state = self._state
        modelled = {employee.index for employee in part.choices}
        kept = [each for each in self._roster.assignments() if each[0] not in modelled]

        def found(assignments: list[Assignment], proven: bool = False) -> None:
            self._roster.become(kept + assignments)
            state.offer(kept + assignments, self._roster.objective, proven)

        until = monotonic() + min(seconds, state.seconds_left)
        held, proven = self.exact.solve(self._roster, part, until, found if is_whole else None)
        if held is not None:
            found(held, is_whole and proven)
        return proven

    def _possible(self, employee: Employee, days: range) -> list[Shift]:
        shifts = (shift for day in days for shift in self._shifts_on[day])
        return [s for s in shifts if not any(r.forbids(employee, s) for r in self._hard_rules)]

    def _whole(self) -> Part | None:
        """None if it is too large to be worth a try."""
        room = MOST_SIZE_WHOLE
        choices = {}
        for employee in self._problem.employees:
            choices[employee] = self._possible(employee, self._days)
            room -= len(choices[employee])
            if room < 0:
                return None
        return Part(choices, self._days)

    def _few_people(self, size: float) -> Part:
        return self._part(size, self._window(size / 4), self._possible)

    def _few_days(self, size: float) -> Part:
        people = min(len(self._problem.employees), MOST_EMPLOYEE_DAYS // len(self._days))
        return self._part(size, self._window(size / people), self._possible)

    def _blend(self, size: float) -> Part:
        """Each assignment comes from the best roster or from one of the alternatives."""
        seen: dict[int, dict[Shift, None]] = {each.index: {} for each in self._problem.employees}
        for roster in (self._roster.assignments(), *list(self._state.alternatives)):
            for employee, shift in roster:
                seen[employee][shift] = None
        days = self._days_around(max(4 * WEEK, round(size / len(seen))))
        return self._part(size, days, lambda e, days: [s for s in seen[e.index] if s.day in days])

    def _window(self, shifts: float) -> range:
        """About as many days as have that many shifts."""
        return self._days_around(
            max(2, round(shifts * len(self._days) / len(self._problem.shifts)))
        )

    def _days_around(self, length: int) -> range:
        """Half the time, around an open place."""
        shifts = self._roster.shifts
        open_shifts = list(filter(self._roster.is_open, shifts)) if self._rng.random() < 0.5 else []
        middle = self._rng.choice(open_shifts or shifts).day
        first = max(0, min(middle - length // 2, len(self._days) - length))
        return self._days[first : first + length]

    def _part(
        self, size: float, days: range, choices_of: Callable[[Employee, range], list[Shift]]
    ) -> Part:
        rows = self._rng.sample(self._roster.rows, len(self._roster.rows))
        choices = {}
        for row in rows[: MOST_EMPLOYEE_DAYS // len(self._days)]:
            choices[row.employee] = choices_of(row.employee, days)
            size -= len(choices[row.employee])
            if size < 0 and len(choices) > 1:
                break
        return Part(choices, days)
