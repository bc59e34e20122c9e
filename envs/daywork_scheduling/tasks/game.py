"""One episode of building a roster: actions, rewards and the grade."""

from dataclasses import dataclass
from typing import Any

from daywork.core.errors import Refusal
from daywork.core.game import Game, Move, Verdict
from daywork_scheduling.models import SchedulingAction
from daywork_scheduling.tasks import scoring, text
from daywork_scheduling.tasks.full_view import FullView
from daywork_scheduling.tasks.moves import MoveReader
from daywork_scheduling.world.problem import Assignment
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import Key, Violation

COVERAGE_REWARD, DEMAND_REWARD, FAIRNESS_REWARD = 0.15, 0.05, 0.03
VIOLATION_REWARD, RESOLUTION_REWARD, CONFLICT_REWARD = -0.20, 0.10, 0.10
MOST_NEW_HARD_VIOLATIONS = 4


@dataclass(frozen=True, slots=True)
class TaskSettings:
    """What a task sets, beside the problem."""

    week_id: str
    max_steps: int
    pass_mark: float
    grading: scoring.Grading


class RosterGame(Game[SchedulingAction]):
    # False while rules that apply only to a finished roster are still to be judged.
    _is_judged = True

    def __init__(self, roster: Roster, settings: TaskSettings, solution: list[Assignment]) -> None:
        self.roster = roster
        self.settings = settings
        self.max_steps = settings.max_steps
        self._solution = solution
        self._reader = MoveReader(roster)
        self._view: FullView | None = None
        self._parts = scoring.breakdown(roster)
        self._starting_conflicts = {key for key, v in roster.violations.items() if v.rule.hard}
        # Hard violations whose removal earns nothing.
        self._unpaid: set[Key] = set()

    def solution(self) -> list[Assignment]:
        """A perfect roster for the problem as the player now knows it. For the oracle."""
        return self._solution

    def rules(self) -> str:
        return text.rules(self.roster, self.settings.grading)

    def board(self) -> str:
        return text.board(self.roster)

    def fields(self) -> dict[str, Any]:
        if self._view is None:
            self._view = FullView(self.roster)
        fields = self._view.fields(self._parts)
        return {"week_id": self.settings.week_id, **fields, "disruptions_left": 0}

    def apply(self, action: SchedulingAction) -> Move:
        if action.action_type == "noop":
            return Move("Nothing changed.", shows_board=True)
        if action.action_type == "submit":
            return self._submit()
        return self._move(self._reader.handovers(action))

    def _submit(self) -> Move:
        self.finished = True
        return Move("Submitted.")

    def _move(self, handovers: list[Handover]) -> Move:
        roster = self.roster
        roster.carry_out(handovers)
        added, removed = roster.take_changes()
        new_hard = sum([violation.rule.hard for violation in added]) if added else 0
        # Refusing keeps the reward above -1. Clipping it instead would let break-and-undo earn.
        if new_hard > MOST_NEW_HARD_VIOLATIONS:
            roster.take_back(handovers)
            roster.take_changes()
            raise Refusal(
                f"that would add {new_hard} hard violations; "
                f"one move may add at most {MOST_NEW_HARD_VIOLATIONS}"
            )
        before = self._parts
        self._moved(handovers)
        self._grade()
        said = text.handed_over(handovers)
        if added or removed:
            only_shift = handovers[0].shift if len(handovers) == 1 else None
            said += text.rule_changes(added, removed, only_shift)
        return Move(said, self._rewards(before, new_hard, removed))

    def _moved(self, handovers: list[Handover]) -> None:
        if self._view:
            self._view.refresh(handovers)

    def _grade(self) -> None:
        self._parts = scoring.breakdown(self.roster)
        self.score = self._score()
        if self.score == 1 and self._is_judged:
            self.finished = True

    def _score(self) -> float:
        return scoring.score(self._parts, self.roster.hard_count, self.settings.grading)

    def _rewards(
        self, before: scoring.Breakdown, new_hard: int, removed: list[Violation]
    ) -> dict[str, float]:
        after = self._parts
        rewards = {
            "shift_covered": COVERAGE_REWARD * (after.coverage_score - before.coverage_score),
            "demand_signal": DEMAND_REWARD * (after.demand_score - before.demand_score),
            "fairness": FAIRNESS_REWARD * (after.fairness_score - before.fairness_score),
        }
        if removed:
            gone = {violation.key for violation in removed if violation.rule.hard}
            rewards["constraint_resolved"] = RESOLUTION_REWARD * len(gone - self._unpaid)
            rewards["conflict_resolved"] = CONFLICT_REWARD * len(gone & self._starting_conflicts)
            self._unpaid -= gone
            self._starting_conflicts -= gone
        if new_hard:
            rewards["constraint_violated"] = VIOLATION_REWARD * new_hard
            # The worst move on a tiny roster comes to -1.03. Dropping the fairness part keeps it
            # in range, and is too small a gift to make break-and-undo pay.
            if sum(rewards.values()) < -1:
                del rewards["fairness"]
        return rewards

    def close(self) -> None:
        self.roster.close()
        self._grade()

    def verdict(self) -> Verdict:
        passed = self.score >= self.settings.pass_mark - 1e-9 and not self.roster.hard_count
        return Verdict(passed, self._parts._asdict(), self._summary())

    def _summary(self) -> str:
        return text.summary(self.roster)
