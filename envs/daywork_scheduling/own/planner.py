"""Rosters for `daywork solve`, `daywork check` and `--problem`."""

from datetime import date
from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from daywork.core.errors import ProtocolError, validate
from daywork.files.planner import PlannedMove, Planner, Progress, Report
from daywork.files.source import Source
from daywork_scheduling.own.changes import as_json, changes_between, in_words
from daywork_scheduling.own.convert import in_plain_words
from daywork_scheduling.own.files.benchmark import is_benchmark, read_benchmark
from daywork_scheduling.own.files.plans import read_plan
from daywork_scheduling.own.files.sheets import is_dated_roster, read_sheets
from daywork_scheduling.own.instance import DatedRoster, RosterInstance
from daywork_scheduling.own.pins import after_the_past, on_pinned_twins, pinned_before
from daywork_scheduling.own.report import report
from daywork_scheduling.world.problem import RosterProblem, numbered

if TYPE_CHECKING:
    from daywork_scheduling.own.game import InstanceGame

# Held back from the search, to grade its result.
_SECONDS_TO_GRADE_A_PLACE = 60e-6
_SECONDS_TO_STOP = 0.1
# B5 is the only hard rule that the search may leave broken.
_SHORT_OF_HOURS = "Some minimum hours are not met: those people's limits conflict, or time ran out"


class RosterPlanner(Planner[RosterInstance]):
    reads = (
        "a workbook with a staff sheet and a shifts sheet, a folder with staff.csv and "
        "shifts.csv, the shift scheduling benchmark's text format, or an instance as JSON"
    )

    def recognises(self, source: Source) -> bool:
        if source.json is not None:
            return isinstance(source.json, dict) and "staff" in source.json
        # A task list may have names and hours too.
        if not source.may_hold_several_tables and source.has_table(
            {"due": ["due date", "deadline"]}, ["due"]
        ):
            return False
        return is_benchmark(source) or is_dated_roster(source)

    def read(self, source: Source) -> RosterInstance:
        if source.json is not None:
            try:
                return validate(RosterInstance, source.json)
            except ProtocolError as error:
                raise ProtocolError(f"{source.path}: {error}") from None
        if is_benchmark(source):
            return read_benchmark(source)
        if not source.may_hold_several_tables:
            raise ProtocolError(f"{source.path}: not a roster; give {self.reads}")
        return read_sheets(source)

    def solve(
        self, instance: RosterInstance, seconds: float, progress: Progress, stop: Event
    ) -> Report:
        started = monotonic()
        from daywork_scheduling.own.solver.search import search

        problem = in_plain_words(instance)
        found = search(problem, _deadline(problem, started, seconds), progress, stop)
        graded = report(instance, problem, found.assignments)
        graded.optimal = found.optimal and not graded.hard
        if graded.hard and problem.soft_cover:
            graded.left.insert(0, _SHORT_OF_HOURS)
        return graded

    def check(self, instance: RosterInstance, plan: Source) -> Report:
        problem = in_plain_words(instance)
        return report(
            instance, problem, on_pinned_twins(problem, read_plan(instance, problem, plan))
        )

    def moves(self, instance: RosterInstance, plan: Source) -> list[PlannedMove]:
        problem = in_plain_words(instance)
        planned = on_pinned_twins(problem, read_plan(instance, problem, plan))
        # An episode begins with its pins in place.
        pins = set(problem.fixed)
        if missing := len(pins.difference(planned)):
            plan.notes.append(f"{plan.path}: the pinned places that it lacks are added: {missing}")
        return [
            PlannedMove(
                {
                    "action_type": "assign",
                    "employee_id": numbered("emp", person),
                    "shift_id": numbered("shf", shift.index),
                },
                f"{problem.employees[person].name} on {shift.id}",
            )
            for person, shift in planned
            if (person, shift) not in pins
        ]

    def played(self, instance: RosterInstance, game: "InstanceGame") -> Report:
        problem = in_plain_words(instance)
        held = [
            (row.employee.index, problem.shifts[shift.index])
            for shift, rows in game.roster.holders.items()
            for row in rows
        ]
        return report(instance, problem, held)

    def repair(self, instance: RosterInstance, plan: Source, seconds: float, stop: Event) -> Report:
        started, given = monotonic(), instance.root
        if not isinstance(given, DatedRoster):
            return super().repair(instance, plan, seconds, stop)
        from daywork_scheduling.own.solver.dated.repair import repair

        problem, dates, today = in_plain_words(instance), given.dates(), plan.today or date.today()
        if today > dates[-1]:
            raise ProtocolError(f"every shift is before {today}, so none can change; see --today")
        published = on_pinned_twins(problem, read_plan(instance, problem, plan))
        first_free_day = max(0, (today - dates[0]).days)
        published += pinned_before(given, problem, published, first_free_day)
        problem = after_the_past(given, problem, published, first_free_day)
        found = repair(problem, published, _deadline(problem, started, seconds), stop)
        graded = report(instance, problem, found.assignments)
        graded.optimal = found.fewest
        changes = changes_between(published, found.assignments)
        graded.changes = [in_words(problem, each) for each in changes]
        graded.extra["changes"] = [as_json(given, each) for each in changes]
        return graded


def _deadline(problem: RosterProblem, started: float, seconds: float) -> float:
    held_back = min(seconds / 2, _SECONDS_TO_STOP + problem.places * _SECONDS_TO_GRADE_A_PLACE)
    return started + seconds - held_back
