"""What an agent reads."""

from daywork_focus.tasks import score
from daywork_focus.tasks.messages import SOON_MINUTES
from daywork_focus.world.rules import FULL, DayTask, Happening, World
from daywork_focus.world.scenario import APPS, SESSION_MINUTES, Scenario

_RULES = f"""\
An action takes a minute; focus and take_break take minutes (1-10) and stop early on news.
focus advances the sessions and the first open task, and raises load, faster when tired or with \
apps open. Keep load under 0.85: take_break above 0.75.
plan_day (day_plan: task names) sets the task order. block_app (app_name) closes an app for the \
day. adjust_energy is a snack. Avoid check_app and quit_session.
Decide each message before it expires. respond_to_event only to:
- a real danger
- a close contact who asks for help
- a change to a task on today's list, even a finished one
- an appointment within {SOON_MINUTES} minutes of the clock
- a follow-up with the outcome that its sender earlier asked you to answer
defer_event all else, however loud.
Give each action a short, true reasoning."""

_NEWS = {
    "session": "Session complete.",
    "done": "Finished: {}.",
    "missed": "Deadline missed: {}.",
    "high_load": "Load is high.",
    "expired": "The message expired.",
    "end": "Time is up.",
}


def rules(scenario: Scenario, target: float) -> str:
    routine = scenario.routine
    sessions = f"{routine.sessions} session{'s' * (routine.sessions > 1)}"
    return (
        f"You run a student's study time. Goal: {sessions} of {SESSION_MINUTES} focus minutes a "
        f"day, {', '.join(routine.goals)}.\n{_RULES}\n"
        f"Score: {target:g} + {1 - target:g}q if the goal is met, else "
        f"{target - score.SHORTFALL:g}q. q = {score.EVENT_WEIGHT}m + ({score.WORK_WEIGHT} work + "
        f"{score.DEADLINE_WEIGHT} deadlines + {score.LOAD_WEIGHT} load) x m^{score.EVENT_POWER}, "
        "m being the share of messages right."
    )


def board(world: World) -> str:
    """The state at the start of a day."""
    return (
        f"Day {world.day_number} of {len(world.scenario.days)}, {world.clock} to "
        f"{world.clock_at(world.day.end)}. {load(world)} {energy(world)}\n"
        f"Close contacts: {', '.join(world.scenario.contacts)}.\n"
        f"Tasks: {'; '.join(_task(world, task) for task in world.queue)}.\n"
        f"Open apps: {', '.join(map(_app, world.open_apps))}."
    )


def load(world: World) -> str:
    return f"Load {world.load / FULL:.2f}."


def energy(world: World) -> str:
    return f"Energy {world.energy / FULL:.2f}."


def work_left(world: World) -> str:
    if not world.has_work:
        return "Today's work is done."
    task = f", {world.queue[0].name} {world.queue[0].minutes_left}" if world.queue else ""
    return f"Minutes left: sessions {world.work_left}{task}."


def news(world: World, happening: Happening, name: str, hints: bool) -> str:
    if happening == "morning":
        return board(world)
    if happening == "app":
        return f"App opened: {_app(name)}."
    if happening == "moved" and world.day.move:
        return f"Deadline moved: {name} by {world.clock_at(world.day.move.due)}."
    if happening == "event" and world.event:
        message = world.event.message
        hint = f" (Hint: {message.correct_action}.)" if hints else ""
        return (
            f"Message ({message.channel}, expires in {world.event.expires - world.minute} min) "
            f"{message.description}{hint}"
        )
    return _NEWS[happening].format(name)


def _task(world: World, task: DayTask) -> str:
    return f"{task.name} {task.minutes_left} min by {world.clock_at(task.due)}"


def _app(name: str) -> str:
    return f"{name} ({APPS[name]})"
