"""One episode: checks each action, and plays it in the world."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from daywork.core.errors import Refusal
from daywork.core.game import NEWS, Game, Move, Setup
from daywork_focus.tasks import score, text
from daywork_focus.tasks.reasoning import grade_reasoning
from daywork_focus.world.rules import FULL, World
from daywork_focus.world.scenario import APPS

if TYPE_CHECKING:
    from daywork_focus.models import FocusAction


WorldT = TypeVar("WorldT", bound=World)


class DeskGame(Game["FocusAction"], Generic[WorldT]):
    """What days of sessions and days of offered tasks share."""

    def __init__(self, setup: Setup, world: WorldT) -> None:
        self.world = world
        self.max_steps = self.world.last_minute
        self._hints: bool = setup.config.hints
        self._task = setup.task
        self._said_today: set[int] = set()
        self._quality = 0.0
        self._feedback = ""

    @abstractmethod
    def _score(self) -> float:
        """What ending now would give."""

    def apply(self, action: "FocusAction") -> Move:
        # Each action type has a method of its name.
        move: Move = getattr(self, f"_{action.action_type}")(action)
        self._feedback = move.message
        move.message, move.news = self._report(move.message)
        return move

    def after_refusal(self) -> str:
        self.world.tick()
        self._quality, self._feedback = 0.0, "Refused."
        said, news = self._report("A minute passed.")
        return f"\n{NEWS}".join([said, *news.splitlines()])

    def _report(self, feedback: str) -> tuple[str, str]:
        """Skip idle time and bring the score up to date. Returns what happened, and the news."""
        world = self.world
        # An action that ran into the night would report the new day's load and work.
        overnight = ("morning", "") in world.news
        said = "The day is over." if overnight else f"{world.clock} {feedback}"
        world.skip_idle_time()
        self.score = self._score()
        if world.over:
            self.finished, self.out_of_time = True, not world.all_done
        if world.happened:
            said = " ".join([said, *[text.happened(*each) for each in world.happened]])
            world.happened.clear()
        if not world.news:
            return said, ""
        lines = [
            self.board() if kind == "morning" else text.news(world, kind, name, self._hints)
            for kind, name in world.news
        ]
        world.news.clear()
        if world.minute == world.day.start:
            self._said_today.clear()
        return said, "\n".join(lines)

    def _grade(self, action: "FocusAction") -> float:
        """Call it once the action is accepted, and before the world moves."""
        self._quality = grade_reasoning(
            action.reasoning, action.action_type, self.world, self._said_today
        )
        return self._quality

    def _decide(self, action: "FocusAction") -> Move:
        if self.world.event is None:
            raise Refusal("no message is waiting")
        right = action.action_type == self.world.event.message.correct_action
        parts = score.decision_pay(action.action_type, right, self._grade(action))
        self.world.decide(right)
        done = "Deferred" if action.action_type == "defer_event" else "Responded"
        if self.world.scenario.mechanisms.late_marks:
            return Move(f"{done}.")
        return Move(f"{done}: {'right' if right else 'wrong'}.", parts)

    def _block_app(self, action: "FocusAction") -> Move:
        app = _find("app", action.app_name or "", APPS)
        if app in self.world.blocked:
            raise Refusal(f"{app} is already blocked")
        self._grade(action)
        pay = score.BLOCK_PAY * APPS[app] if app in self.world.open_apps else 0.0
        self.world.block(app)
        return Move(f"Blocked {app}.", {"block": pay})

    def _plan_day(self, action: "FocusAction") -> Move:
        world = self.world
        tasks = {task.name: task for task in world.tasks}
        names = [_find("task", name, tasks) for name in action.day_plan or ()]
        if not names or len(set(names)) < len(names):
            raise Refusal(f"day_plan must name tasks once each, from: {', '.join(tasks)}")
        self._grade(action)
        order = [tasks[name] for name in names]
        pay = 0.0 if world.planned else score.plan_pay(order, world.queue)
        world.plan(order)
        return Move(f"Order: {', '.join(t.name for t in world.queue) or 'none'}.", {"plan": pay})

    def _check_app(self, action: "FocusAction") -> Move:
        app = _find("app", action.app_name, APPS) if action.app_name else "an app"
        self._grade(action)
        self.world.check_app()
        return Move(f"Checked {app}. {text.load(self.world)}", {"check_app": score.CHECK_PAY})

    def _quit_session(self, action: "FocusAction") -> Move:
        self._grade(action)
        self.finished = True
        return Move("You gave up.", {"quit": score.QUIT_PAY})

    _defer_event = _respond_to_event = _decide

    def fields(self) -> dict[str, Any]:
        world = self.world
        return {
            "minute": world.minute,
            "clock": world.clock,
            "time_remaining_seconds": 60 * (world.last_minute - world.minute),
            "current_phase": world.phase,
            "sessions_completed": world.sessions,
            "focus_score": 0.0,
            "cognitive_load": world.load / FULL,
            "deadline_pressure": 0.0,
            "active_distractions": world.open_apps,
            "blocked_apps": world.blocked,
            "close_contacts": list(world.day.contacts),
            "rule_today": world.day.rule,
            "last_action_feedback": self._feedback,
            "reasoning_quality_score": self._quality,
            "day_context": {
                "day_number": world.day_number,
                "energy_level": world.energy / FULL,
                "pending_deadlines": [
                    {
                        "task": task.name,
                        "due_step": task.due,
                        "minutes_needed": task.minutes_left,
                        "completed": not task.minutes_left,
                        "missed": task.missed,
                    }
                    for task in world.tasks
                ],
                "planned": world.planned,
                "session_minutes_left": world.work_left,
            },
            "pending_event": self._pending_event(),
        }

    def _pending_event(self) -> dict[str, Any] | None:
        event = self.world.event
        if event is None:
            return None
        return {
            "type": event.message.channel,
            "description": event.message.description,
            # Always true, since a false value would give the answer away.
            "can_defer": True,
            "deadline_steps": event.expires - self.world.minute,
            "urgency": float(event.message.urgent) if self._hints else None,
            "correct_action": event.message.correct_action if self._hints else None,
        }


def _find(what: str, given: str, names: Iterable[str]) -> str:
    wanted = given.strip().lower()
    for name in names:
        if name.lower() == wanted:
            return name
    raise Refusal(f"unknown {what} {given!r}; known: {', '.join(names)}")
