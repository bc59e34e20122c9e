"""The rules as a model reads them, and the lines of the text view."""

from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING, PASS_SCORE
from daywork_task_manager.world.rules import NO_DEADLINE, TaskRow, quoted

_EDITING = (
    "Commands: add or update (title, priority, deadline, depends_on), delete or complete (title), "
    "list, submit (ends the episode).\n"
    'priority is Low, Normal (default) or High. deadline is YYYY-MM-DD or "none"; the due day is '
    "on time. depends_on lists titles added earlier. A completed task cannot be changed, "
    "and a prerequisite cannot be deleted."
)
RANDOM_SCALE = (
    "Timeliness is 1 at the best known order's cost, falling in a line to 0 at a random order's."
)


def _scoring(*factors: str, timeliness: str = RANDOM_SCALE, as_if: str = "finished last") -> str:
    return (
        f"Score = {' x '.join(factors)}; {PASS_SCORE} passes. {timeliness} "
        f"A task skipped, or done before a prerequisite, is also charged as if it {as_if}."
    )


def _completeness(out_of: str) -> str:
    return (
        f"Completeness is 1 with no fault, else {FLAWED_PLAN_CEILING} x tasks done in order / "
        f"{out_of}."
    )


def plan_scoring(timeliness: str, as_if: str) -> str:
    scoring = _scoring("timeliness", "completeness", timeliness=timeliness, as_if=as_if)
    return f"{scoring} {_completeness('all tasks')}"


PLAN_GOAL = (
    "Complete every task, by title, each after its prerequisites. A task moves the clock by its "
    "days. Ending past its due day costs weight x days late. Choose the order with the least total "
    "cost. The list cannot be edited."
)

BRIEF_RULES = f"""\
Read the inbox, add each task that is yours to do, then complete them all in the best order.
{_EDITING}
Reading: titles are in quotes, but some quotes are not tasks of yours. A later message overrides \
an earlier one. Relative dates count from the day the message was sent. Weeks run Monday to \
Sunday. "The Friday after" or "before" a day is never that day itself. A deadline tied to an event \
moves with the event. A task is High if much is at stake, Low if little is, else Normal. \
Its prerequisites are just those that the messages state, completed or not.
Doing: completing a task moves the clock by the days it takes; weekends count. Each day late \
costs 1 (Low), 2 (Normal) or 4 (High). Keep the total low.
{_scoring("timeliness", "completeness", "capture")} {_completeness("(real + made-up tasks)")} \
An entry that is not your work is made up, whether you complete it (1 day) or leave it on the \
list. Capture is the share of priority, deadline and depends_on fields that match the messages \
when you complete a task."""

LIVE_RULES = (
    f"{BRIEF_RULES}\nNew messages arrive as News when the clock moves. "
    "Add, update and delete to match them. They change nothing about a task already completed."
)


def drill_rules(goal: str, scale: float, cap: int, table: str) -> str:
    return (
        f"Keep a task list; you make up the tasks. Goal: {goal}\n{_EDITING}\n"
        f"The date stands still. Only the goal passes, and scores 1. Short of it the score is "
        f"{scale:g} x points: {table}. Only the first {cap} tasks earn."
    )


def amount(number: float) -> str:
    return f"{number:.12g}"


def days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def row_line(row: TaskRow) -> str:
    due = "no deadline" if row["deadline"] == NO_DEADLINE else f"due {row['deadline']}"
    done = ", completed" if row["completed"] else ""
    return f"{quoted(row['title'])}: {row['priority']}, {due}{after(row['depends_on'])}{done}"


def plan_summary(cost: float, reference: float, left: int, broken: int, made_up: int) -> str:
    said = f"Cost {amount(cost)}; the reference is {amount(reference)}."
    faults = {"Unfinished": left, "Before a prerequisite": broken, "Made up": made_up}
    return said + "".join(f" {name}: {count}." for name, count in faults.items() if count)


def after(titles: list[str]) -> str:
    return f", after {' and '.join(map(quoted, titles))}" if titles else ""
