"""A problem as a CP-SAT model. The caller brings the model, so nothing here imports the solver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from daywork_scheduling.world.rulebook import RULES

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ortools.sat.python import cp_model

    from daywork_scheduling.world.problem import Employee, RosterProblem, Shift
    from daywork_scheduling.world.rules import Rule


class Formulation:
    """States the problem's rules. Cover and the objective are left to the caller.

    With `choices`, only those employees are modelled, and each can hold only those shifts.
    """

    def __init__(
        self,
        problem: RosterProblem,
        model: cp_model.CpModel,
        choices: Mapping[Employee, Iterable[Shift]] | None = None,
    ) -> None:
        self.model = model
        rules = [RULES[rule_id](problem) for rule_id in problem.rules]
        hard_rules = [rule for rule in rules if rule.hard]
        if choices is None:
            choices = dict.fromkeys(problem.employees, problem.shifts)
        # An assignment that a hard rule forbids outright gets no variable.
        self.holds = {
            employee: {
                shift: model.new_bool_var("")
                for shift in shifts
                if not any(rule.forbids(employee, shift) for rule in hard_rules)
            }
            for employee, shifts in choices.items()
        }
        self.holders: dict[Shift, list[cp_model.IntVar]] = {}
        self._by_day: dict[tuple[Employee, int], dict[Shift, cp_model.IntVar]] = {}
        for employee, holds in self.holds.items():
            for shift, held in holds.items():
                self.holders.setdefault(shift, []).append(held)
                self._by_day.setdefault((employee, shift.day), {})[shift] = held
        self.shifts_on: dict[int, list[Shift]] = {day: [] for day in range(len(problem.calendar))}
        for shift in self.holders:
            self.shifts_on[shift.day].append(shift)
        # For each soft rule, a variable for each possible violation, true at least when it occurs.
        self.breaches: dict[str, list[cp_model.IntVar]] = {r.id: [] for r in rules if not r.hard}
        self._works: dict[tuple[Employee, int], cp_model.IntVar] = {}
        for rule in rules:
            rule.constrain(self)

    def require(self, rule: Rule, *conditions: cp_model.BoundedLinearExpression | bool) -> None:
        """Together they rule out one violation. A soft rule's may fail, at one breach."""
        constraints = [self.model.add(each) for each in conditions if each is not True]
        if constraints and not rule.hard:
            breach = self.model.new_bool_var("")
            self.breaches[rule.id].append(breach)
            for constraint in constraints:
                constraint.only_enforce_if(~breach)

    def headcount(self, shift: Shift) -> cp_model.LinearExpr | int:
        return sum(self.holders.get(shift, ()))

    def on_day(self, employee: Employee, day: int) -> dict[Shift, cp_model.IntVar]:
        return self._by_day.get((employee, day), {})

    def minutes(self, employee: Employee, days: range) -> cp_model.LinearExpr | int:
        on_days = (self.on_day(employee, day) for day in days)
        return sum(shift.minutes * held for holds in on_days for shift, held in holds.items())

    def works(self, employee: Employee, day: int) -> cp_model.IntVar:
        if (employee, day) not in self._works:
            that_day = list(self.on_day(employee, day).values())
            if len(that_day) > 1:
                works = self.model.new_bool_var("")
                self.model.add_max_equality(works, that_day)
            else:
                works = that_day[0] if that_day else self.model.new_constant(0)
            self._works[employee, day] = works
        return self._works[employee, day]
