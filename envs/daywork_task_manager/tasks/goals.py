"""The conditions that the drills' goals are made of, and the mistakes that miss them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from daywork.core.game import Mistake
from daywork_task_manager.world.rules import NO_DEADLINE, TaskRow, quoted

HIGH_TASKS_NEEDED = 2

Rows = list[TaskRow]


class Condition(NamedTuple):
    wording: str
    # Takes the list, and whether the last command was `list`.
    holds: Callable[[Rows, bool], bool]
    # Asked only if it does not hold.
    mistakes: Callable[[Rows], list[Mistake]]


def high_on_time(row: TaskRow) -> bool:
    dated = row["priority"] == "High" and row["deadline"] != NO_DEADLINE
    return dated and row["completed"] and not row["deadline_missed"]


def done_cleanly(row: TaskRow) -> bool:
    return row["completed"] and not (row["deadline_missed"] or row["dependency_violation"])


def at_least(needed: int, what: str, kind: str, count: Callable[[Rows], int]) -> Condition:
    return Condition(
        f"at least {needed} {what}",
        lambda rows, listing: count(rows) >= needed,
        lambda rows: [
            Mistake(kind, f"The goal needs at least {needed} {what}; the list had {count(rows)}.")
        ],
    )


def enough_tasks(needed: int) -> Condition:
    return at_least(needed, "tasks", "too few tasks", len)


def violations(rows: Rows) -> Iterator[Mistake]:
    """Each is penalised on every drill, whatever its goal."""
    for row in rows:
        if row["dependency_violation"]:
            after = " and ".join(map(quoted, row["depends_on"]))
            yield _on(
                row, "prerequisite broken", f"was completed too early: it needs {after} first"
            )
        if row["deadline_missed"]:
            said = f"was completed after its deadline of {row['deadline']}; set today or later"
            yield _on(row, "deadline missed", said)


def _on(row: TaskRow, kind: str, said: str) -> Mistake:
    return Mistake(kind, f"{quoted(row['title'])} {said}.", (row["title"],))


def _high(rows: Rows) -> Rows:
    return [row for row in rows if row["priority"] == "High"]


def _left_open(rows: Rows) -> list[Mistake]:
    return [_on(row, "task missed", "was never completed") for row in rows if not row["completed"]]


def _undated(rows: Rows) -> list[Mistake]:
    said = "is High, so it needed a deadline"
    return [_on(row, "no deadline", said) for row in rows if row["deadline"] == NO_DEADLINE]


LISTED = Condition(
    "list is called after the last edit",
    lambda rows, listing: listing,
    lambda rows: [Mistake("list not shown", "The goal needs list after the tasks are added.")],
)
ENOUGH_HIGH = at_least(
    HIGH_TASKS_NEEDED, "High tasks", "too few High tasks", lambda rows: len(_high(rows))
)
HAS_PREREQUISITE = at_least(
    1,
    "task with a prerequisite",
    "no prerequisite",
    lambda rows: sum(bool(row["depends_on"]) for row in rows),
)
HIGH_ON_TIME = Condition(
    "every High task has a deadline and is completed on time",
    lambda rows, listing: all(map(high_on_time, _high(rows))),
    lambda rows: _undated(_high(rows)) + _left_open(_high(rows)),
)
ALL_CLEAN = Condition(
    "every task is completed, none late and none before a prerequisite",
    lambda rows, listing: all(map(done_cleanly, rows)),
    _left_open,
)
