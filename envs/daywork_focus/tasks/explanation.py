"""Why a finished or abandoned episode got its score."""

from collections.abc import Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_focus.tasks import score
from daywork_focus.world.rules import FULL, OVERLOAD, World
from daywork_focus.world.scenario import Event, time_of_day


def score_sentences(world: World, target: float) -> Iterator[str]:
    scenario, routine = world.scenario, world.scenario.routine
    days = len(scenario.days)
    work, deadlines, events, load = parts = score.shares(world)
    merit, total = score.merit(parts), score.total(world, parts, target)
    checks = world.apps_checked
    forfeit = f", less {score.CHECK_COST_MINUTES * checks} for apps checked" if checks else ""
    yield (
        f"Messages right: {world.events_right} of {scenario.event_count}. "
        f"Deadlines met: {world.deadlines_met} of {days * routine.deadlines}. "
        f"Session minutes worked: {world.session_minutes} of {days * routine.work_minutes}, "
        f"and {world.calm_minutes} under load {OVERLOAD / FULL}{forfeit}."
    )
    yield (
        f"That makes q = {score.EVENT_WEIGHT} × {events:.3g} messages + "
        f"({score.WORK_WEIGHT} × {work:.3g} work + {score.DEADLINE_WEIGHT} × {deadlines:.3g} "
        f"deadlines + {score.LOAD_WEIGHT} × {load:.3g} load) × {events:.3g}^{score.EVENT_POWER} "
        f"= {merit:.3f}."
    )
    conditions = [
        ("every session worked", work == 1),
        *score.goals(world, deadlines, events).items(),
    ]
    for condition, met in conditions:
        yield f"The condition “{condition}” was {'met' if met else 'missed'}."
    if all(met for _, met in conditions):
        rule = f"With every condition met, the score is {target:g} + {1 - target:g}"
    else:
        rule = f"With a condition missed, the score is {target - score.SHORTFALL:g}"
    yield f"{rule} × q = {shown(total, 3)}."


def mistakes(world: World) -> Iterator[Mistake]:
    yield from _unplayed(world)
    yield from message_mistakes(world)
    yield from missed_deadlines(world)
    yield from _sessions(world)
    yield from _load(world)


def _unplayed(world: World) -> Iterator[Mistake]:
    if world.over:
        return
    scenario, routine = world.scenario, world.scenario.routine
    later_days = len(scenario.days) - world.day_number
    left = [
        (scenario.event_count - world.events_settled, "message"),
        (len(world.queue) + later_days * routine.deadlines, "task"),
        (world.work_left + later_days * routine.work_minutes, "session minute"),
    ]
    yield Mistake(
        "stopped early",
        f"Play stopped at {when(world, world.minute)}, and all that was left counts as missed: "
        f"{', '.join(_count(number, noun) for number, noun in left if number)}.",
        [task.name for task in world.queue],
    )


def message_mistakes(world: World) -> Iterator[Mistake]:
    for event in world.misjudged:
        if event.message.urgent:
            yield _message(world, event, "urgent message deferred", "was deferred")
        else:
            yield _message(world, event, "distraction answered", "was answered")
    for event in world.expired:
        wait = _count(event.expires - event.arrives, "minute")
        yield _message(world, event, "message expired", f"expired undecided after {wait}")


def _message(world: World, event: Event, kind: str, fate: str) -> Mistake:
    message = event.message
    right = "needed an answer" if message.urgent else "should have been deferred"
    return Mistake(
        kind,
        f"The message of {when(world, event.arrives)}, “{message.description}”, {fate}, "
        f"but {right}: {message.why}.",
        [message.description],
    )


def missed_deadlines(world: World) -> Iterator[Mistake]:
    for task in world.missed:
        yield Mistake(
            "deadline missed",
            f"The {task.name} was due at {when(world, task.due)}, and still needed "
            f"{_count(task.minutes_left, 'minute')} of focus then.",
            [task.name],
        )


def _sessions(world: World) -> Iterator[Mistake]:
    needed = world.scenario.routine.work_minutes
    last_day = {world.day_number: world.work_left} if world.over and world.work_left else {}
    for day, left in (world.unworked | last_day).items():
        yield Mistake(
            "sessions unfinished",
            f"Day {day} ended with {left} of its {needed} session minutes unworked.",
        )


def _load(world: World) -> Iterator[Mistake]:
    strained = world.session_minutes - world.calm_minutes
    # An overload outside the sessions costs nothing unless the goal forbids it.
    forbidden = "load under 0.85" in world.scenario.routine.goals
    if strained or (forbidden and world.peak_load >= OVERLOAD):
        yield Mistake(
            "overload",
            f"Load peaked at {world.peak_load / FULL:.2f} at {when(world, world.peak_minute)}, "
            f"and {_count(strained, 'session minute')} ended at {OVERLOAD / FULL} or more. "
            "Work is slow at that load, and an earlier break would have kept it lower.",
        )
    if checks := world.apps_checked:
        yield Mistake(
            "app checked",
            f"Apps were checked {_count(checks, 'time')}, which forfeits "
            f"{score.CHECK_COST_MINUTES * checks} minutes of the load part. Blocking costs none.",
        )


def when(world: World, minute: int) -> str:
    """A minute at which one day ends and the next begins counts as the end."""
    days = world.scenario.days
    index = max(0, minute - 1) // world.scenario.routine.day_minutes
    clock = time_of_day(minute + days[index].clock_offset)
    return f"{clock} on day {index + 1}" if len(days) > 1 else clock


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
