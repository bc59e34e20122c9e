"""What an agent reads."""

from daywork_focus.tasks import score
from daywork_focus.tasks.messages import day_text
from daywork_focus.world.rules import (
    APP_STRAIN,
    BREAK_RELIEF,
    CHECK_STRAIN,
    FIRST_SNACK,
    FULL,
    OVERLOAD,
    SLOWDOWN,
    STRAIN,
    TIRED_STRAIN,
    WORK_DRAIN,
    DayTask,
    Happening,
    News,
    World,
)
from daywork_focus.world.scenario import APPS, SESSION_MINUTES, Scenario

_TIME = """\
An action takes a minute; focus and take_break take their minutes, unless news comes or focus ends \
the day's work. Idle time is skipped."""

_RATES = f"""\
A focus minute advances the sessions and the first open task: energy -{WORK_DRAIN / FULL}, load \
+{STRAIN / FULL} + {TIRED_STRAIN / FULL}(1 - energy) + {APP_STRAIN / FULL}(sum of open apps). \
Of minutes begun at load {OVERLOAD / FULL} or more, only 1 in {SLOWDOWN} advances anything.
A break minute: load -{BREAK_RELIEF / FULL}. adjust_energy: energy +{FIRST_SNACK / FULL}, halved \
each time that day. check_app: load +{CHECK_STRAIN / FULL}."""

_NIGHT = "A night clears load and restores half the missing energy."

_HAPPENINGS = {
    "done": "Finished: {}.",
    "missed": "Deadline missed: {}.",
    "expired": "The message expired.",
    "idle": "Idle until {}.",
}


def rules(scenario: Scenario, target: float) -> str:
    routine = scenario.routine
    sessions = f"{routine.sessions} session{'s' * (routine.sessions > 1)}"
    parts = [
        f"You run a student's study time. Goal: {sessions} of {SESSION_MINUTES} focus minutes a "
        f"day, {', '.join(routine.goals)}.",
        _TIME,
        _RATES,
        _NIGHT if len(scenario.days) > 1 else "",
        message_rules(scenario),
        _score_rule(target),
    ]
    return "\n".join(filter(None, parts))


def message_rules(scenario: Scenario) -> str:
    return f"Decide each message before it expires. respond_to_event only to:\n{scenario.policy}"


def _score_rule(target: float) -> str:
    return (
        f"Score: {target:g} + {1 - target:g}q if the goal is met, which passes, else "
        f"{target - score.SHORTFALL:g}q. q = {score.EVENT_WEIGHT}m + ({score.WORK_WEIGHT}w + "
        f"{score.DEADLINE_WEIGHT}d + {score.LOAD_WEIGHT}c)m^{score.EVENT_POWER}, the shares of "
        "messages right (m), deadlines met (d), and session minutes worked (w) and worked under "
        f"load {OVERLOAD / FULL} (c, less {score.CHECK_COST_MINUTES} minutes an app checked). "
        "reasoning is optional and not scored."
    )


def board(world: World) -> str:
    """The state at the start of a day."""
    return (
        f"Day {world.day_number} of {len(world.scenario.days)}, {world.clock} to "
        f"{world.clock_at(world.day.end)}. {load(world)} {energy(world)}\n"
        f"{day_text(world.day)}"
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


def happened(happening: Happening, name: str) -> str:
    return _HAPPENINGS[happening].format(name)


def news(world: World, happening: News, name: str, hints: bool) -> str:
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
    return "Time is up."


def _task(world: World, task: DayTask) -> str:
    return f"{task.name} {task.minutes_left} min by {world.clock_at(task.due)}"


def _app(name: str) -> str:
    return f"{name} ({APPS[name]})"
