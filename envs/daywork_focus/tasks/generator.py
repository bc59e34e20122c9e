"""Draws a scenario that can be passed."""

from random import Random

from daywork.core.game import Setup
from daywork_focus.tasks.messages import MessageWriter, policy_text
from daywork_focus.world.scenario import (
    APPS,
    ROUTINES,
    Assignment,
    Day,
    DeadlineMove,
    Event,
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
    routine = ROUTINES[setup.task_id]
    per_day = round(setup.config.event_rate * routine.day_minutes / 60)
    event_count = per_day * setup.config.days
    writer = MessageWriter(setup.rng, setup.split, setup.config, event_count)
    days = tuple(
        _draw_day(setup.rng, routine, number * routine.day_minutes, per_day, writer)
        for number in range(setup.config.days)
    )
    return Scenario(routine, policy_text(setup.config), days, event_count)


def _draw_day(rng: Random, routine: Routine, start: int, count: int, writer: MessageWriter) -> Day:
    # Days start at any hour, so that a stated time means nothing without the clock.
    clock_offset = rng.randrange(8 * 60, 18 * 60, 5) - start
    names = writer.start_day(routine.deadlines)
    first, second, late = rng.sample(list(APPS), 3)
    apps = {first: start, second: start, late: start + rng.randint(10, 24)}

    events = {}
    slot = (routine.day_minutes - OPENING_MINUTES - 1) / count
    for position in range(count):
        to_decide = rng.randint(*MINUTES_TO_DECIDE)
        arrives = start + OPENING_MINUTES + int(position * slot)
        arrives += rng.randrange(int(slot) - to_decide)
        message = writer.compose(arrives + clock_offset)
        events[arrives] = Event(arrives, arrives + to_decide, message)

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
