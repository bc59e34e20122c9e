"""An episode of offered tasks, which is what every level plays."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from daywork.core.errors import Refusal
from daywork.core.game import Mistake, Move, Setup, Verdict
from daywork_focus.tasks import offer_score, offer_text
from daywork_focus.tasks.desk import DeskGame
from daywork_focus.tasks.game import FocusGame
from daywork_focus.tasks.generator import generate
from daywork_focus.world.offers import OfferWorld
from daywork_focus.world.rules import FULL

if TYPE_CHECKING:
    from daywork_focus.models import FocusAction


def new_game(setup: Setup) -> DeskGame[Any]:
    scenario = generate(setup)
    if scenario.routine.sessions:
        return FocusGame(setup, scenario)
    return OfferGame(setup, OfferWorld(scenario))


class OfferGame(DeskGame[OfferWorld]):
    # A table would pay a right decision at once, and so mark it.
    pays_score = True

    def rules(self) -> str:
        return offer_text.rules(self.world, self._task.target_score)

    def board(self) -> str:
        return offer_text.board(self.world)

    def verdict(self) -> Verdict:
        world = self.world
        points, events = offer_score.shares(world)
        return Verdict(
            passed=self._task.passes(offer_score.total(world)),
            breakdown={"points": points, "events": events},
            summary=f"Points {world.points}/{world.par}, "
            f"messages right {world.marked_right}/{world.scenario.event_count}."
            + (" Played with hints." if self._hints else ""),
        )

    def explain_score(self) -> Iterable[str]:
        return offer_score.sentences(self.world)

    def explain_mistakes(self) -> Iterable[Mistake]:
        return offer_score.mistakes(self.world)

    def _score(self) -> float:
        return offer_score.total(self.world)

    def _focus(self, action: "FocusAction") -> Move:
        self._grade(action)
        world, start = self.world, self.world.minute
        worked = int(world.focus(action.minutes or 1))
        return Move(f"Worked {worked} of {world.minute - start} min. {offer_text.state(world)}")

    def _take_break(self, action: "FocusAction") -> Move:
        self._grade(action)
        self.world.rest(action.minutes or 1)
        return Move(f"Rested. {offer_text.state(self.world)}")

    def _adjust_energy(self, action: "FocusAction") -> Move:
        raise Refusal("there are no snacks on a day of offered tasks")

    def fields(self) -> dict[str, Any]:
        world, fields = self.world, super().fields()
        day, queued = fields["day_context"], {task.name for task in world.queue}
        for shown, task in zip(day["pending_deadlines"], world.tasks, strict=True):
            terms = task.terms
            shown["offer"] = {
                "assignment": terms.group,
                "opens_step": terms.opens,
                "load": terms.strain / FULL,
                "energy": terms.energy,
                "points": terms.points,
                "in_plan": task.name in queued,
            }
        day["offers"] = {
            "points": world.points,
            "energy_left": world.energy_left if world.mechanisms.energy else None,
            "starts_left": world.room,
            "switching": world.mechanisms.switching,
            "message_steps": list(world.day.events),
        }
        return fields
