"""The rules as a model reads them, and the lines of the text view."""

from daywork_task_manager.tasks.config import FLAWED_PLAN_CEILING, PASS_SCORE
from daywork_task_manager.world.rules import NO_DEADLINE, TaskRow, quoted

EDITING = (
    "Commands: add or update (title, priority, deadline, depends_on), delete or complete (title), "
    "list, submit (ends the episode).\n"
    'priority is Low, Normal (default) or High. deadline is YYYY-MM-DD or "none"; the due day is '
    "on time. depends_on lists titles added earlier. A completed task cannot be changed, "
    "and a prerequisite cannot be deleted."
)
RANDOM_SCALE = (
    "Timeliness is 1 at the best known order's cost, falling in a line to 0 at a random order's."
)


def scoring(*factors: str, timeliness: str = RANDOM_SCALE, as_if: str = "finished last") -> str:
    return (
        f"Score = {' x '.join(factors)}; {PASS_SCORE} passes. {timeliness} "
        f"A task skipped, or done before a prerequisite, is also charged as if it {as_if}."
    )


def completeness(out_of: str) -> str:
    return (
        f"Completeness is 1 with no fault, else {FLAWED_PLAN_CEILING} x tasks done in order / "
        f"{out_of}."
    )


def plan_scoring(timeliness: str, as_if: str) -> str:
    said = scoring("timeliness", "completeness", timeliness=timeliness, as_if=as_if)
    return f"{said} {completeness('all tasks')}"


PLAN_GOAL = (
    "Complete every task, by title, each after its prerequisites. A task moves the clock by its "
    "days. Ending past its due day costs weight x days late. Choose the order with the least total "
    "cost. The list cannot be edited."
)


def drill_rules(goal: str, scale: float, cap: int, table: str) -> str:
    return (
        f"Keep a task list; you make up the tasks. Goal: {goal}\n{EDITING}\n"
        f"The date stands still. Only the goal passes, and scores 1. Short of it the score is "
        f"{scale:g} x points: {table}. Only the first {cap} tasks earn."
    )


def amount(number: float) -> str:
    return f"{number:.12g}"


def days(count: float) -> str:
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
