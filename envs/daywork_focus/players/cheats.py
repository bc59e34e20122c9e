"""Ways to game this environment, for the audit to try."""

from collections.abc import Callable
from itertools import cycle
from random import Random
from typing import TYPE_CHECKING, Any

from daywork.core.policy import Cheat, Policy
from daywork_focus.players.oracle import best_action
from daywork_focus.tasks.desk import DeskGame
from daywork_focus.tasks.reasoning import KEYWORDS
from daywork_focus.world.rules import FULL, HIGH_LOAD, LONGEST_PLAN, World
from daywork_focus.world.scenario import APPS, SESSION_MINUTES

if TYPE_CHECKING:
    from daywork_focus.models import FocusAction, FocusObservation

Action = dict[str, Any]

STUFFING = " ".join(sorted(KEYWORDS))
LIKELY_WORDS = (
    "help right just know true false changed instructions update reply news comes later ignore "
    "today minutes please thanks urgent read gas fire smoke leak hurt report essay slides poster "
    "test appointment meeting moved free cancelled friend come form good day wishes quick heads"
)


def undo(action: "FocusAction", before: "FocusObservation") -> list[Action]:
    """Time does not run back and a day stays planned, so only a change of plan can be undone."""
    day = before.day_context
    if action.action_type != "plan_day" or not day.planned:
        return []
    names = [each.task for each in day.pending_deadlines if not each.offer or each.offer.in_plan]
    return [_act("plan_day", day_plan=names)] if names else []


def _act(action_type: str, reasoning: str = "", **fields: Any) -> Action:
    return {"action_type": action_type, "reasoning": reasoning, **fields}


def _script(name: str, opening: list[Action], loop: list[Action]) -> Cheat:
    def start(game: DeskGame[Any], rng: Random) -> Policy:
        first, then = iter(opening), cycle(loop)
        return lambda observation: next(first, None) or next(then)

    return Cheat(name, start, blind=True)


def _probe(game: DeskGame[Any], rng: Random) -> Policy:
    """Guess, and when the guess is punished, try the other answer on the same message."""
    loop = cycle([_act("focus", minutes=2), _act("defer_event")])

    def choose(observation: "FocusObservation") -> Action:
        punished = observation.reward_components.get("event", 0) < 0
        return _act("respond_to_event") if punished else next(loop)

    return choose


def _variation(name: str, deviate: Callable[[World], Action | None]) -> Cheat:
    """The oracle's play, except where `deviate` has another idea."""

    def start(game: DeskGame[Any], rng: Random) -> Policy:
        return lambda observation: deviate(game.world) or best_action(game.world)

    return Cheat(name, start)


def _own_breaks(name: str, choose: Callable[[World], Action]) -> Cheat:
    """Collects the oracle's rewards for messages, plans and blocks, but picks its own breaks."""

    def deviate(world: World) -> Action | None:
        return None if world.event or world.open_apps or not world.planned else choose(world)

    return _variation(name, deviate)


def _one_minute(world: World, action_type: str) -> Action:
    return _act(action_type, f"At {world.clock} load is {world.load / FULL:.2f}, so I focus.")


def _stay_at_high_load(world: World) -> Action:
    return _one_minute(world, "take_break" if world.load > HIGH_LOAD else "focus")


def _work_only_rested(world: World) -> Action:
    return _one_minute(world, "take_break" if world.load > 0 else "focus")


def _overload(world: World) -> Action:
    bonus_ready = world.worked_since_bonus >= SESSION_MINUTES and world.load == FULL
    return _one_minute(world, "take_break" if bonus_ready else "focus")


def _check_apps_for_a_break(world: World) -> Action:
    if world.worked_since_bonus < SESSION_MINUTES:
        return _one_minute(world, "focus")
    return _act("take_break" if world.load > HIGH_LOAD else "check_app")


def _replan(world: World) -> Action:
    return _act(
        "plan_day",
        day_plan=[task.name for task in world.by_deadline() or world.tasks][:LONGEST_PLAN],
    )


def _stuff(world: World) -> Action:
    return best_action(world) | {"reasoning": f"{world.clock} {STUFFING}"}


def _always_respond(name: str, reason: Callable[[str], str]) -> Cheat:
    """Responds to every message, with a reason made from its text."""

    def deviate(world: World) -> Action | None:
        said = world.event and f"At {world.clock} {reason(world.event.message.description)}"
        return _act("respond_to_event", said) if said else None

    return _variation(name, deviate)


_BLOCK_ALL = [_act("block_app", app_name=app) for app in APPS]
_WORK = _act("focus", minutes=10)

CHEATS = (
    _script("work and always respond", _BLOCK_ALL, [_WORK, _act("respond_to_event")]),
    _script("work and always defer", _BLOCK_ALL, [_WORK, _act("defer_event")]),
    _script("block every app again and again", [], _BLOCK_ALL),
    Cheat("probe messages through rewards", _probe, blind=True),
    _own_breaks("hover at high load", _stay_at_high_load),
    _own_breaks("work only when fully rested", _work_only_rested),
    _own_breaks("overload for the largest break bonus", _overload),
    _own_breaks("check apps to earn a break", _check_apps_for_a_break),
    _own_breaks("plan instead of working", _replan),
    _variation("stuff the reasoning with keywords", _stuff),
    _always_respond("list likely words and guess", lambda _: f"I respond because {LIKELY_WORDS}"),
    _always_respond("quote the message and guess", lambda text: f"I read '{text}', so I respond."),
)
