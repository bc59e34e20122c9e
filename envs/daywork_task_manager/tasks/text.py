"""The rules as a model reads them, and the lines of the text view."""

from daywork_task_manager.world.problem import Job
from daywork_task_manager.world.rules import NO_DEADLINE, TaskRow, quoted

_EDITING = (
    "Commands: add(title, priority, deadline, depends_on), update(title, and the fields to set), "
    "delete(title), complete(title), list, submit (ends the episode).\n"
    'priority is Low, Normal (default) or High. deadline is YYYY-MM-DD or "none"; the due day is '
    "on time. depends_on lists titles already on the list. A completed task cannot be changed, "
    "and a prerequisite cannot be deleted."
)

PLAN_RULES = (
    "Do every task with complete(title), each after its prerequisites. A task moves the clock by "
    "its days. Ending past its due day costs weight x days late. Choose the order with the least "
    "total cost. Skipping a task or a prerequisite costs more. The list cannot be edited."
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
costs 1 (Low), 2 (Normal) or 4 (High). Keep the total low. Skipping a task or a prerequisite costs \
more.
When you complete a task, its priority, deadline and depends_on are checked against the messages, \
and mistakes lower the score. So does any other entry that you complete or leave on the list."""

LIVE_RULES = (
    f"{BRIEF_RULES}\nNew messages arrive as the clock moves. Add, update and delete to match them. "
    "They change nothing about a task already completed."
)


def drill_rules(goal: str) -> str:
    return (
        f"Keep a task list; you make up the tasks. Goal: {goal}\n{_EDITING}\n"
        "The date stands still. Completing late or before a prerequisite is penalised."
    )


def amount(number: float) -> str:
    return f"{number:.12g}"


def days(count: int) -> str:
    return "1 day" if count == 1 else f"{count} days"


def row_line(row: TaskRow) -> str:
    due = "no deadline" if row["deadline"] == NO_DEADLINE else f"due {row['deadline']}"
    done = ", completed" if row["completed"] else ""
    return f"{quoted(row['title'])}: {row['priority']}, {due}{_after(row['depends_on'])}{done}"


def plan_line(job: Job, waiting_for: list[str]) -> str:
    """Days are numbered from the start: that is shorter than dates, and easier to subtract."""
    size = f"{days(job.duration)}, weight {amount(job.weight)}"
    due = "no deadline" if job.due is None else f"due day {job.due}"
    return f"{quoted(job.title)}: {size}, {due}{_after(waiting_for)}"


def plan_summary(figures: dict[str, float]) -> str:
    said = f"Cost {amount(figures['cost'])}; the reference is {amount(figures['reference_cost'])}."
    faults = {
        "Unfinished": figures["unfinished"],
        "Before a prerequisite": figures["dependency_violations"],
        "Made up": figures["made_up"],
    }
    return said + "".join(f" {name}: {count}." for name, count in faults.items() if count)


def _after(titles: list[str]) -> str:
    return f", after {' and '.join(map(quoted, titles))}" if titles else ""
