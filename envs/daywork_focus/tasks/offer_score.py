"""The score of days of offered tasks, and its explanation."""

from collections.abc import Iterator

from daywork.core.explanation import shown
from daywork.core.game import Mistake
from daywork_focus.tasks import explanation
from daywork_focus.tasks.score import EVENT_POWER
from daywork_focus.world.offers import OfferWorld

# Points and messages each earn this much by themselves, so that a weak player has a slope.
SLOPE = 0.1


def formula(steepness: int) -> str:
    return f"{SLOPE}(p + m) + {1 - 2 * SLOPE:g} p^{steepness} m^{EVENT_POWER}"


def shares(world: OfferWorld) -> tuple[float, float]:
    """Points and messages. Working through a message's minute can earn more than par."""
    return min(1.0, world.points / world.par), world.marked_right / world.scenario.event_count


def total(world: OfferWorld) -> float:
    points, events = shares(world)
    both = points**world.mechanisms.steepness * events**EVENT_POWER
    return SLOPE * (points + events) + (1 - 2 * SLOPE) * both


def sentences(world: OfferWorld) -> Iterator[str]:
    points, events = shares(world)
    yield f"Points: {world.points}, where the best plan earns {world.par}, so p = {points:.3f}."
    yield (
        f"Messages marked right: {world.marked_right} of {world.scenario.event_count}, "
        f"so m = {events:.3f}."
    )
    yield f"The score is {formula(world.mechanisms.steepness)} = {shown(total(world), 3)}."


def mistakes(world: OfferWorld) -> Iterator[Mistake]:
    if not world.over:
        waiting = world.marked_right < world.events_right
        unmarked = " Today's messages were not marked yet." if waiting else ""
        yield Mistake(
            "stopped early",
            f"Play stopped at {explanation.when(world, world.minute)}, and all that was left "
            f"counts as missed.{unmarked}",
        )
    yield from explanation.message_mistakes(world)
    if world.points >= world.par:
        return
    yield from explanation.missed_deadlines(world)
    for number, done in world.finished.items():
        day = world.scenario.days[number - 1]
        points = sum(task.terms.points for task in done)
        if points >= day.par:
            continue
        yield Mistake(
            "points left",
            f"Day {number} earned {points} points. The best plan earns {day.par}: "
            f"{', '.join(task.name for task in day.best)}.",
            [task.name for task in day.best],
        )
        if stalled := world.stalled[number]:
            yield Mistake(
                "focus wasted",
                f"On day {number}, {stalled} min of focus did nothing, since load was full or "
                "no planned task could be worked on.",
            )
