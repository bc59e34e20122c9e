"""One episode on a caller's own problem, which may have no perfect roster."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from daywork.core.errors import Refusal
from daywork.core.game import Mistake, Move, Setup
from daywork.core.limits import MAX_REPLAY_ACTIONS
from daywork_scheduling.own import explanation, text
from daywork_scheduling.own.convert import problem_of
from daywork_scheduling.own.instance import RosterInstance
from daywork_scheduling.own.minimums import Minimums
from daywork_scheduling.own.scale import scale, score_on
from daywork_scheduling.tasks import scoring
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.world.cost import CostedRoster
from daywork_scheduling.world.problem import RosterProblem
from daywork_scheduling.world.roster import Handover

SPARE_STEPS = 20
# This bounds the work that a replay can ask for. Play that keeps the rules stays far below.
MOST_JUDGEMENTS = 300_000
# The last step names the minimum rules broken by the holders of about this many working days.
MOST_DAYS_EXPLAINED = 2_000


class InstanceGame(RosterGame):
    roster: CostedRoster

    def __init__(self, setup: Setup) -> None:
        instance: RosterInstance = setup.instance
        problem = problem_of(instance)
        settings = TaskSettings(
            f"week-{setup.seed}", _step_limit(problem), setup.task, scoring.Grading()
        )
        super().__init__(CostedRoster(problem, problem.fixed), settings, solution=[])
        self.instance = instance
        self._pinned = set(problem.fixed)
        at_first, best = self.roster.objective, instance.root.best_known
        if len(problem.fixed) == problem.places:
            # Every place is pinned, so this roster is the only one.
            at_first, best = at_first + 1, at_first
        self._scale = scale(problem, at_first, best)
        self._minimums = Minimums(self.roster)
        self._shown: dict[str, Any] | None = None
        self._requests = text.requests_of(problem)
        self._judgements = 0
        # As the score saw them: `close` turns more shifts illegal, but leaves the score alone.
        self._cost, self._hard_count = self.roster.objective, 0

    def _rules(self) -> str:
        return text.rules(self.roster, self._scale)

    def board(self) -> str:
        return text.board(self.roster, self.instance, self._requests)

    def fields(self) -> dict[str, Any]:
        if self._shown is None:
            self._shown = self.instance.model_dump(mode="json", exclude_defaults=True)
        return super().fields() | {"instance": self._shown, "objective": self.roster.objective}

    def _move(self, handovers: list[Handover]) -> Move:
        for shift, giver, _ in handovers:
            if giver and (giver.employee.index, shift) in self._pinned:
                raise Refusal(f"{giver.employee.id} is pinned to {shift.id}")
        moved = Counter(row for each in handovers for row in (each.giver, each.taker) if row)
        work = sum(count * (1 + len(row.illegal)) for row, count in moved.items())
        if self._judgements + work > MOST_JUDGEMENTS:
            raise Refusal("that would take this episode past its limit on shifts judged; submit")
        self._judgements += work
        move = super()._move(handovers)
        move.message += f" Cost {self.roster.objective}."
        return move

    def _submit(self) -> Move:
        if self._pinned:
            self._grade()
        return super()._submit()

    def _moved(self, handovers: list[Handover]) -> None:
        super()._moved(handovers)
        if self.roster.problem.soft_cover:
            for shift, giver, taker in handovers:
                for row in filter(None, (giver, taker)):
                    self._minimums.update(row, shift.day)

    def _score(self) -> float:
        roster, short = self.roster, len(self._minimums.short)
        self._cost, self._hard_count = roster.legal_objective, roster.hard_count
        score = score_on(self._scale, self._cost)
        if roster.hard_count or short:
            return score * scoring.HARD_FACTOR * (1 - short / len(roster.rows)) ** 2
        return score

    def close(self) -> None:
        """Names the minimum rules that are broken. The score has counted them all along."""
        rows = [row for row in self.roster.rows if row in self._minimums.short]
        days = 0
        for row in rows:
            if days < MOST_DAYS_EXPLAINED:
                days += len(row.days)
                self.roster.close([row])
        self._parts = scoring.breakdown(self.roster)

    def _figures(self) -> dict[str, float]:
        figures = explanation.reference_costs(self._scale)
        figures |= {"cost": self._cost, "hard_violations": self._hard_count}
        if self.roster.problem.soft_cover:
            figures |= {"staff_short": len(self._minimums.short), "staff": len(self.roster.rows)}
        return figures

    def explain_score(self) -> Iterable[str]:
        short, staff = len(self._minimums.short), len(self.roster.rows)
        return explanation.score_sum(self._scale, self._cost, self._hard_count, short, staff)

    def _mistakes(self) -> Iterable[Mistake]:
        return explanation.mistakes(self.roster)

    def _summary(self) -> str:
        short = len(self._minimums.short)
        minimums = f" Staff short of a minimum: {short}." if short else ""
        return f"{super()._summary()}{minimums} Cost {self.roster.objective}."


def _step_limit(problem: RosterProblem) -> int:
    """Twice the assignments that the cover, or the staff's minimum hours, can call for."""
    shortest, days = min(shift.minutes for shift in problem.shifts), len(problem.calendar)
    owed = sum(min(days, -(-each.contract.min_minutes // shortest)) for each in problem.employees)
    return min(MAX_REPLAY_ACTIONS, 2 * max(problem.places, owed) + SPARE_STEPS)
