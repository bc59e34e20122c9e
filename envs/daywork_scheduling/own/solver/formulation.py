"""A problem's rules as a CP-SAT model. A new rule of `world` needs a case in `_constrain`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise

from ortools.sat.python import cp_model

from daywork_scheduling.world import contract_rules, rules
from daywork_scheduling.world.problem import DAY, HOUR, Employee, RosterProblem, Shift
from daywork_scheduling.world.roster import RULES
from daywork_scheduling.world.state import Rule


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
        self.model, self._problem, self._days = model, problem, range(len(problem.calendar))
        # S1 is priced by the hour, through `uneven_hours`.
        stated = [RULES[rule_id](problem) for rule_id in problem.rules if rule_id != "S1"]
        hard_rules = [rule for rule in stated if rule.hard]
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
        self._shifts_on: dict[int, list[Shift]] = {day: [] for day in self._days}
        for shift in self.holders:
            self._shifts_on[shift.day].append(shift)
        # For each soft rule, a variable for each possible violation, true at least when it occurs.
        self.breaches: dict[str, list[cp_model.IntVar]] = {r.id: [] for r in stated if not r.hard}
        self._works_on: dict[tuple[Employee, int], cp_model.IntVar] = {}
        for rule in stated:
            if isinstance(rule, rules.SpacingRule):
                self._keep_apart(rule)
            else:
                for employee in self.holds:
                    self._constrain(rule, employee)

    def uneven_hours(self, others: Iterable[int] = ()) -> cp_model.IntVar:
        """At least the hours past S1's limit. `others` are the minutes of staff not modelled."""
        model, ceiling = self.model, (len(self._days) + 2) * DAY
        fewest, most = (model.new_int_var(0, ceiling, "") for _ in range(2))
        for minutes in (*others, *(self._minutes(each, self._days) for each in self.holds)):
            model.add(fewest <= minutes)
            model.add(most >= minutes)
        excess = model.new_int_var(0, ceiling // HOUR, "")
        model.add(most - fewest <= self._problem.max_spread + HOUR * excess)
        return excess

    def _constrain(self, rule: Rule, employee: Employee) -> None:
        holds, contract, days = self.holds[employee], employee.contract, self._days
        match rule:
            case rules.AssignmentRule():
                for shift, held in holds.items():
                    if rule.forbids(employee, shift):
                        self._require(rule, held == 0)
            case rules.WeeklyHours():
                for week in dict.fromkeys(self._problem.calendar.weeks):
                    self._require(rule, self._minutes(employee, week) <= employee.max_week_minutes)
            case rules.ShortRuns():
                limit, works = rule.limit(employee), [self._works(employee, day) for day in days]
                for first in range(len(days) - limit):
                    self._require(rule, sum(works[first : first + limit + 1]) <= limit)
            case contract_rules.OneShiftADay():
                for day in days:
                    that_day = self._on_day(employee, day).values()
                    self._require(rule, sum(that_day) == self._works(employee, day))
            case contract_rules.MayFollow():
                self._keep_order(rule, employee)
            case contract_rules.MostOfAType():
                by_period = defaultdict(list)
                for shift, held in holds.items():
                    by_period[shift.period].append(held)
                for period, most in contract.max_shifts.items():
                    self._require(rule, sum(by_period[period]) <= most)
            case contract_rules.MostMinutes():
                self._require(rule, self._minutes(employee, days) <= contract.max_minutes)
            case contract_rules.FewestMinutes():
                self._require(rule, self._minutes(employee, days) >= contract.min_minutes)
            case contract_rules.ShortestRun():
                self._forbid_short_runs(employee, contract.min_run, working=True)
            case contract_rules.ShortestBreak():
                self._forbid_short_runs(employee, contract.min_days_off, working=False)
            case contract_rules.MostWeekends():
                worked = [self.model.new_bool_var("") for _ in rule.weekends]
                for weekend, counted in zip(rule.weekends, worked, strict=True):
                    for day in weekend:
                        self.model.add_implication(self._works(employee, day), counted)
                self._require(rule, sum(worked) <= contract.max_weekends)
            case _:
                raise NotImplementedError(f"rule {rule.id} has no CP-SAT form")

    def _keep_apart(self, rule: rules.SpacingRule) -> None:
        for shift in chain.from_iterable(self._shifts_on.values()):
            earlier = rule.earlier_clashes(self._shifts_on, shift)
            for holds in self.holds.values():
                if shift in holds and (rivals := [holds[s] for s in earlier if s in holds]):
                    # Shifts that overlap this one's start overlap each other, so one is the most.
                    room = 1 if rule.enough <= 0 else len(rivals)
                    self._require(rule, room * holds[shift] + sum(rivals) <= room)

    def _keep_order(self, rule: contract_rules.MayFollow, employee: Employee) -> None:
        # With B1, the shifts that bar a set of others and that set have at most one among them.
        for before, today in pairwise(self._on_day(employee, day) for day in self._days):
            for barred in dict.fromkeys(map(rule.barred_after, before)):
                if later := [held for shift, held in today.items() if shift.period in barred]:
                    earlier = [held for s, held in before.items() if barred <= rule.barred_after(s)]
                    self._require(rule, sum(earlier + later) <= 1)

    def _forbid_short_runs(self, employee: Employee, shortest: int, working: bool) -> None:
        works = [self._works(employee, day) for day in self._days]
        within = works if working else [~each for each in works]
        # A run that starts after day 0 lasts `shortest` days, or until the roster ends.
        for first in self._days[1:]:
            for later in within[first + 1 : first + shortest]:
                self.model.add_bool_or(within[first - 1], ~within[first], later)

    def _require(self, rule: Rule, condition: cp_model.BoundedLinearExpression | bool) -> None:
        """Rules out one violation. A soft rule's condition may fail, at the price of one breach."""
        if condition is not True:
            constraint = self.model.add(condition)
            if not rule.hard:
                self.breaches[rule.id].append(breach := self.model.new_bool_var(""))
                constraint.only_enforce_if(~breach)

    def _on_day(self, employee: Employee, day: int) -> dict[Shift, cp_model.IntVar]:
        return self._by_day.get((employee, day), {})

    def _minutes(self, employee: Employee, days: range) -> cp_model.LinearExpr | int:
        on_days = (self._on_day(employee, day) for day in days)
        return sum(shift.minutes * held for holds in on_days for shift, held in holds.items())

    def _works(self, employee: Employee, day: int) -> cp_model.IntVar:
        if (employee, day) not in self._works_on:
            that_day = list(self._on_day(employee, day).values())
            if len(that_day) > 1:
                works = self.model.new_bool_var("")
                self.model.add_max_equality(works, that_day)
            else:
                works = that_day[0] if that_day else self.model.new_constant(0)
            self._works_on[employee, day] = works
        return self._works_on[employee, day]
