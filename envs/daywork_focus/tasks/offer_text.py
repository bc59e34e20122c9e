"""What an agent reads on a day of offered tasks. Each rule is stated only where it applies."""

from daywork_focus.tasks import offer_score, text
from daywork_focus.tasks.messages import day_text
from daywork_focus.world.offers import OPEN_APP_STRAIN, SWITCH_STRAIN, OfferWorld
from daywork_focus.world.rules import BREAK_RELIEF, CHECK_STRAIN, FULL, DayTask

_GOAL = """\
Earn points by finishing tasks within their times. plan_day picks tasks; each focus minute works \
on the first that is open, if any. Other actions take a minute."""

_LOAD = f"""\
Only the tasks of your latest plan are worked on, or with no plan all, in listed order. Work can \
pause and go on. Unfinished tasks earn nothing and carry no penalty. Tasks named alike belong to \
one assignment and need no order; a message that names it is about them.
focus and take_break take their minutes, unless a message or a new day cuts them short. Deciding \
a message takes the minute in which it comes, so that minute is neither work nor rest. A task of \
5 min at 9:10-9:16 can be worked in the six minutes that start at 9:10 to 9:15.
A minute of work adds the task's load, and {OPEN_APP_STRAIN / FULL} for each app not blocked. A \
minute that would take load over 1 does nothing. Only take_break lowers load: \
{BREAK_RELIEF / FULL} a minute, down to 0, so use it to wait. check_app adds \
{CHECK_STRAIN / FULL}. Each day starts afresh."""

_SWITCHING = f"""\
A task's last minute adds {SWITCH_STRAIN / FULL} more load if the task finished before it that \
day was of another assignment."""

_ENERGY = """\
Starting a task spends its energy, once. Nothing restores energy that day, and focus passes over \
a task that needs more than is left."""

_LIMITS = "You can start only so many tasks of each assignment a day; focus passes over any more."

_LATE_MARKS = "A day's messages are marked together after its last, and count only from then."


def rules(world: OfferWorld, target: float) -> str:
    mechanisms = world.mechanisms
    parts = [
        _GOAL,
        mechanisms.load and _LOAD,
        mechanisms.switching and _SWITCHING,
        mechanisms.energy and _ENERGY,
        mechanisms.limits and _LIMITS,
        text.message_rules(world.scenario),
        mechanisms.late_marks and _LATE_MARKS,
        f"Score: {offer_score.formula(mechanisms.steepness)}; p = points / most possible, "
        f"m = share of messages right. {target:g} passes.",
    ]
    return "\n".join(part for part in parts if part)


def board(world: OfferWorld) -> str:
    mechanisms, day, days = world.mechanisms, world.day, len(world.scenario.days)
    number = f"Day {world.day_number} of {days}, " if days > 1 else "Now "
    limits = ", ".join(f"{name} {most}" for name, most in day.limits.items())
    columns = ["task", "times", "minutes"]
    columns += ["load a minute"] * mechanisms.load + ["energy"] * mechanisms.energy
    lines = [
        f"{number}{world.clock} to {world.clock_at(day.end)}. "
        f"Messages come at {', '.join(map(world.clock_at, day.events))}.",
        day_text(day).rstrip(),
        world.open_apps and f"Open apps: {', '.join(world.open_apps)}.",
        mechanisms.energy and f"Energy today: {day.energy}.",
        limits and f"Most tasks today: {limits}.",
        ", ".join([*columns, "points"]),
        *[_row(world, task) for task in world.tasks],
    ]
    return "\n".join(line for line in lines if line)


def state(world: OfferWorld) -> str:
    load = f" {text.load(world)}" if world.mechanisms.load else ""
    energy = f" Energy {world.energy_left}." if world.mechanisms.energy else ""
    begun = "".join(f" {t.name}: {t.minutes_left} min left." for t in world.queue if t.begun)
    return f"Points {world.points}.{load}{energy}{begun}"


def _row(world: OfferWorld, task: DayTask) -> str:
    terms = task.terms
    cells = [task.name, f"{world.clock_at(terms.opens)}-{world.clock_at(task.due)}"]
    figures = [task.minutes_left, terms.strain / FULL, terms.energy, terms.points]
    return ", ".join([*cells, *[str(figure) for figure in figures if figure]])
