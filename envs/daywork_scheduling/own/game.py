"""One episode on a caller's own problem, which may have no perfect roster."""

from collections import Counter
from dataclasses import replace
from typing import Any

from daywork.core.errors import Refusal
from daywork.core.game import Move, Setup, Verdict
from daywork.core.limits import MAX_REPLAY_ACTIONS
from daywork_scheduling.own import text
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.tasks import scoring
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.world.cost import CostedRoster, unavoidable_cost
from daywork_scheduling.world.problem import RosterProblem
from daywork_scheduling.world.roster import Handover

SPARE_STEPS = 20
# These two bound the work that a replay can ask for. Play that keeps the rules stays far below.
MOST_HELD_A_DAY = 12
MOST_JUDGEMENTS = 300_000


class InstanceGame(RosterGame):
    roster: CostedRoster

    def __init__(self, setup: Setup) -> None:
        instance: RosterInstance = setup.instance
        week_id, pass_mark = f"week-{setup.seed}", setup.task.target_score
        problem = problem_of(instance)
        settings = TaskSettings(week_id, _step_limit(problem), pass_mark, scoring.Grading())
        super().__init__(CostedRoster(problem), settings, solution=[])
        self.instance = instance
        known = instance.root.best_known
        self._target = unavoidable_cost(problem) if known is None else known
        self._shown: dict[str, Any] | None = None
        self._judgements = 0
        # Minimum rules are judged at the end, so until then a roster is not known to be legal.
        self._is_judged = not problem.soft_cover

    def rules(self) -> str:
        return text.rules(self.roster, self._target)

    def board(self) -> str:
        return text.board(self.roster, self.instance)

    def fields(self) -> dict[str, Any]:
        if self._shown is None:
            self._shown = self.instance.model_dump(mode="json", exclude_defaults=True)
        return super().fields() | {"instance": self._shown, "objective": self.roster.objective}

    def _move(self, handovers: list[Handover]) -> Move:
        shift, _, taker = handovers[0]
        if len(handovers) == 1 and taker and len(taker.days.get(shift.day, ())) >= MOST_HELD_A_DAY:
            raise Refusal(f"nobody can hold more than {MOST_HELD_A_DAY} shifts in a day")
        moved = Counter(row for each in handovers for row in (each.giver, each.taker) if row)
        work = sum(count * (1 + len(row.illegal)) for row, count in moved.items())
        if self._judgements + work > MOST_JUDGEMENTS:
            raise Refusal("that would take this episode past its limit on shifts judged; submit")
        self._judgements += work
        move = super()._move(handovers)
        move.message += f" Cost {self.roster.objective}."
        return move

    def _score(self) -> float:
        roster = self.roster
        saved = roster.empty_cost - roster.legal_objective
        avoidable = roster.empty_cost - self._target
        if saved <= 0 or avoidable <= 0:
            return 0.0
        return min(1.0, saved / avoidable) * (scoring.HARD_FACTOR if roster.hard_count else 1)

    def close(self) -> None:
        super().close()
        self._is_judged = True

    def verdict(self) -> Verdict:
        verdict = super().verdict()
        return replace(verdict, passed=verdict.passed and self._is_judged)

    def _summary(self) -> str:
        return f"{super()._summary()} Cost {self.roster.objective}."


def _step_limit(problem: RosterProblem) -> int:
    """Twice the assignments that the cover, or the staff's minimum hours, can call for."""
    shortest, days = min(shift.minutes for shift in problem.shifts), len(problem.calendar)
    owed = sum(min(days, -(-each.contract.min_minutes // shortest)) for each in problem.employees)
    return min(MAX_REPLAY_ACTIONS, 2 * max(problem.places, owed) + SPARE_STEPS)
