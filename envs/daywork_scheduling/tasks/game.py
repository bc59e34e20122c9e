"""One episode of building a roster: actions, rewards and the grade."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from daywork.core.errors import Refusal
from daywork.core.game import Game, Mistake, Move, Verdict
from daywork.core.task import Task
from daywork_scheduling.models import SchedulingAction
from daywork_scheduling.tasks import explanation, scoring, text
from daywork_scheduling.tasks.full_view import FullView
from daywork_scheduling.tasks.moves import MoveReader
from daywork_scheduling.tasks.rewards import DenseRewards
from daywork_scheduling.world.problem import Assignment
from daywork_scheduling.world.roster import Handover, Roster

MOST_NEW_HARD_VIOLATIONS = 4


@dataclass(frozen=True, slots=True)
class TaskSettings:
    """What a task sets, beside the problem."""

    week_id: str
    max_steps: int
    task: Task
    grading: scoring.Grading


class RosterGame(Game[SchedulingAction]):
    def __init__(self, roster: Roster, settings: TaskSettings, solution: list[Assignment]) -> None:
        self.roster = roster
        self.settings = settings
        self.max_steps = settings.max_steps
        self._solution = solution
        self._reader = MoveReader(roster)
        self._view: FullView | None = None
        self._parts = scoring.breakdown(roster)
        self._rewards = DenseRewards({key for key, v in roster.violations.items() if v.rule.hard})

    def solution(self) -> list[Assignment]:
        """A perfect roster for the problem as the player now knows it. For the oracle."""
        return self._solution

    def rules(self) -> str:
        return f"{self._rules()} Pass mark: {self.settings.task.target_score:g}."

    def _rules(self) -> str:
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
        return Move(said, self._rewards.of_move(before, self._parts, self.score, added, removed))

    def _moved(self, handovers: list[Handover]) -> None:
        if self._view:
            self._view.refresh(handovers)

    def _grade(self) -> None:
        self._parts = scoring.breakdown(self.roster)
        self.score = self._score()
        if self.score == 1:
            self.finished = True

    def _score(self) -> float:
        return scoring.score(self._parts, self.roster.hard_count, self.settings.grading)

    def verdict(self) -> Verdict:
        passed = self.settings.task.passes(self.score)
        return Verdict(passed, self._figures(), self._summary())

    def _figures(self) -> dict[str, float]:
        figures = self._parts._asdict()
        # A hard violation always trips the gate, so there the count adds nothing to the parts.
        if not self.settings.grading.gated:
            figures["hard_violations"] = self.roster.hard_count
        return figures

    def explain_score(self) -> Iterable[str]:
        if self.score == 1:
            return [explanation.PERFECT]
        return explanation.score_sum(self.roster, self._parts, self.settings.grading, self.score)

    def explain_mistakes(self) -> Iterable[Mistake]:
        return () if self.score == 1 else self._mistakes()

    def _mistakes(self) -> Iterable[Mistake]:
        return explanation.Answers(self.roster, self.solution).mistakes()

    def _summary(self) -> str:
        return text.summary(self.roster)
