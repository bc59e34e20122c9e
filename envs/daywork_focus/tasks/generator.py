"""Draws a scenario that can be passed."""

from collections.abc import Iterator
from dataclasses import fields
from functools import partial
from random import Random

from daywork.core.game import Setup
from daywork_focus.tasks.config import ThreeDayConfig
from daywork_focus.tasks.messages import MessageWriter, policy_text
from daywork_focus.tasks.offer_generator import ASSIGNMENTS, draw_offers
from daywork_focus.world.scenario import (
    APPS,
    ROUTINES,
    Assignment,
    Day,
    DeadlineMove,
    Event,
    Mechanisms,
    Routine,
    Scenario,
)

# The opening minutes of a day, left free for a plan and two blocks.
OPENING_MINUTES = 3
MINUTES_TO_DECIDE = (3, 5)
# Share of the day's session minutes that its deadlines take together.
DEADLINE_SHARE = (0.7, 0.9)
SPARE_MINUTES = 3


def generate(setup: Setup) -> Scenario:
    routine, mechanisms, config = ROUTINES[setup.task_id], Mechanisms(), setup.config
    if isinstance(config, ThreeDayConfig) and config.offers:
        routine = Routine(config.day_minutes, 0, config.offers, ())
        mechanisms = Mechanisms(*[getattr(config, each.name) for each in fields(Mechanisms)])
    draw = _draw_day if routine.sessions else partial(_draw_offer_day, mechanisms)
    per_day = max(1, round(setup.config.event_rate * routine.day_minutes / 60))
    event_count = per_day * setup.config.days
    writer = MessageWriter(setup.rng, setup.split, setup.config, event_count)
    days = tuple(
        draw(setup.rng, routine, number * routine.day_minutes, per_day, writer)
        for number in range(setup.config.days)
    )
    return Scenario(routine, policy_text(config), days, event_count, mechanisms)


def _draw_day(rng: Random, routine: Routine, start: int, count: int, writer: MessageWriter) -> Day:
    clock_offset = _draw_clock(rng) - start
    names = writer.start_day(routine.deadlines)
    first, second, late = rng.sample(list(APPS), 3)
    apps = {first: start, second: start, late: start + rng.randint(10, 24)}

    events = {
        arrives: Event(arrives, expires, writer.compose(arrives + clock_offset))
        for arrives, expires in _draw_arrivals(rng, routine, start, count, MINUTES_TO_DECIDE)
    }
    end = start + routine.day_minutes
    free = [m for m in range(start + OPENING_MINUTES, end) if m not in events]
    assignments = _draw_assignments(rng, routine, names, free)
    move = _draw_move(rng, assignments, start, end) if len(assignments) > 2 else None
    rng.shuffle(assignments)
    return Day(
        start,
        end,
        clock_offset,
        tuple(assignments),
        move,
        apps,
        events,
        writer.contacts,
        writer.rule,
    )


def _draw_offer_day(
    mechanisms: Mechanisms,
    rng: Random,
    routine: Routine,
    start: int,
    count: int,
    writer: MessageWriter,
) -> Day:
    clock_offset = _draw_clock(rng) - start
    names = writer.start_day(min(ASSIGNMENTS, routine.deadlines))
    apps = dict.fromkeys(rng.sample(list(APPS), 2 * mechanisms.load), start)
    # A message has one minute, so the minutes left for work are known from the morning.
    events = {
        arrives: Event(arrives, expires, writer.compose(arrives + clock_offset))
        for arrives, expires in _draw_arrivals(rng, routine, start, count, (1, 1))
    }
    end = start + routine.day_minutes
    free = [m for m in range(start + OPENING_MINUTES, end) if m not in events]
    tasks, best, limits = draw_offers(rng, mechanisms, routine.deadlines, names, free)
    return Day(
        start,
        end,
        clock_offset,
        tuple(tasks),
        None,
        apps,
        events,
        writer.contacts,
        writer.rule,
        tuple(best),
        limits,
    )


def _draw_clock(rng: Random) -> int:
    """Days start at any hour, so that a stated time means nothing without the clock."""
    return rng.randrange(8 * 60, 18 * 60, 5)


def _draw_arrivals(
    rng: Random, routine: Routine, start: int, count: int, to_decide: tuple[int, int]
) -> Iterator[tuple[int, int]]:
    """When each message arrives and expires: one in each equal part of the day."""
    slot = (routine.day_minutes - OPENING_MINUTES - 1) / count
    for position in range(count):
        wait = rng.randint(*to_decide)
        arrives = start + OPENING_MINUTES + int(position * slot) + rng.randrange(int(slot) - wait)
        yield arrives, arrives + wait


def _draw_assignments(
    rng: Random, routine: Routine, names: list[str], free: list[int]
) -> list[Assignment]:
    """In order of deadline: each is due just after work spread evenly over `free` ends it."""
    mean = routine.work_minutes * rng.uniform(*DEADLINE_SHARE) / len(names)
    assignments, work = [], 0
    for name in names:
        minutes = round(mean * rng.uniform(0.8, 1.1))
        work += minutes
        reached = len(free) * work // routine.work_minutes + SPARE_MINUTES
        assignments.append(Assignment(name, minutes, free[min(reached, len(free) - 1)]))
    return assignments


def _draw_move(rng: Random, assignments: list[Assignment], start: int, end: int) -> DeadlineMove:
    """Give one assignment another deadline to start with, and return the move to its real one.

    The move comes while the first task is still in hand, so no earlier work is wasted.
    """
    first, second, last = assignments
    minute = start + rng.randint(OPENING_MINUTES + 2, OPENING_MINUTES + first.minutes)
    if rng.random() < 0.7:
        position, announced = 1, rng.randint(last.due + 1, end)
    else:
        position, announced = 2, rng.randint(second.due + 1, last.due - 1)
    moved = assignments[position]
    assignments[position] = Assignment(moved.name, moved.minutes, announced)
    return DeadlineMove(minute, moved.name, moved.due)
