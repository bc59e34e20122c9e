"""An episode of sessions and deadlines, and its dense rewards."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from daywork.core.episode import REFUSAL_REWARD
from daywork.core.game import Mistake, Move, Setup, Verdict
from daywork_focus.tasks import explanation, score, text
from daywork_focus.tasks.desk import DeskGame
from daywork_focus.tasks.steady_play import oracle_pay
from daywork_focus.world.rules import World
from daywork_focus.world.scenario import Scenario

if TYPE_CHECKING:
    from daywork_focus.models import FocusAction


# How far dense pay may run ahead of an even pace.
LEAD = 1.5


class FocusGame(DeskGame[World]):
    def __init__(self, setup: Setup, scenario: Scenario) -> None:
        super().__init__(setup, World(scenario))
        self._oracle_pay = oracle_pay(scenario)
        self._paid = self._step_pay = 0.0

    def rules(self) -> str:
        return text.rules(self.world.scenario, self._task.target_score)

    def board(self) -> str:
        return text.board(self.world)

    def verdict(self) -> Verdict:
        return score.verdict(self.world, self._task, self._hints)

    def explain_score(self) -> Iterable[str]:
        return explanation.score_sentences(self.world, self._task.target_score)

    def explain_mistakes(self) -> Iterable[Mistake]:
        return explanation.mistakes(self.world)

    def outcome(self) -> float:
        return super().outcome() - self._excess(score.pay_share(self.score) * self._oracle_pay)

    def apply(self, action: "FocusAction") -> Move:
        move = super().apply(action)
        self._limit(move.parts)
        return move

    def after_refusal(self) -> str:
        self._step_pay = REFUSAL_REWARD
        return super().after_refusal()

    def fields(self) -> dict[str, Any]:
        *_, calm_share = score.shares(self.world)
        pressure = max([work / time for work, time in self.world.demands()], default=0.0)
        return super().fields() | {
            "focus_score": round(calm_share, 3),
            "deadline_pressure": round(min(1.0, pressure), 3),
        }

    def _score(self) -> float:
        return score.total(self.world, score.shares(self.world), self._task.target_score)

    def _limit(self, parts: dict[str, float]) -> None:
        """Take back what the score can no longer justify: walking away must not keep it."""
        self._step_pay = sum(parts.values())
        self._paid += self._step_pay
        best = score.total(self.world, score.best_shares(self.world), self._task.target_score)
        # The last step takes back 1 at most, so the rest must not be paid before it is safe.
        safe = score.pay_share(self._task.target_score - score.SHORTFALL) * self._oracle_pay
        ceiling = safe + min(1 + score.QUIT_PAY, LEAD - safe * (1 - score.progress(self.world)))
        if excess := self._excess(min(ceiling, score.pay_share(best) * self._oracle_pay)):
            parts["score_limit"] = -excess
            self._paid -= excess
            self._step_pay -= excess

    def _excess(self, limit: float) -> float:
        # No step pays under -1; the rest waits for the next.
        excess = min(self._paid - limit, 1 + self._step_pay)
        # Anything smaller is an error of rounding.
        return excess if excess > 1e-6 else 0.0

    def _focus(self, action: "FocusAction") -> Move:
        world, quality = self.world, self._grade(action)
        parts = score.focus_pay(world.focus(action.minutes or 1), quality)
        return Move(f"Focused. {text.load(world)} {text.work_left(world)}", parts)

    def _take_break(self, action: "FocusAction") -> Move:
        self._grade(action)
        world, load = self.world, self.world.load
        earned = world.rest(action.minutes or 1)
        parts = {"break": score.break_pay(load)} if earned else {}
        return Move(f"Rested. {text.load(world)} {text.energy(world)}", parts)

    def _adjust_energy(self, action: "FocusAction") -> Move:
        self._grade(action)
        self.world.snack()
        return Move(f"Snacked. {text.energy(self.world)}")
