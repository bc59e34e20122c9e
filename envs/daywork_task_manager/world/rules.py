"""The task list, and which edits it refuses."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Literal, NotRequired, TypedDict, TypeVar

import orjson

from daywork.core.errors import Refusal

Key = TypeVar("Key")
Priority = Literal["Low", "Normal", "High"]

WEIGHTS: dict[Priority, int] = {"Low": 1, "Normal": 2, "High": 4}
NO_DEADLINE = "none"
MAX_PREREQUISITES = 64
# Over a list that an agent edits. Each link repeats a title in `list` and in every full view.
MAX_LINKS = 800


class TaskRow(TypedDict):
    """A task on the list, kept as the JSON data that the observation shows."""

    title: str
    priority: Priority
    deadline: str
    depends_on: list[str]
    completed: bool
    deadline_missed: bool
    dependency_violation: bool
    duration_days: float | None
    weight: float | None
    project: NotRequired[str]
    earliest_start: NotRequired[str]
    late_fee: NotRequired[int]
    prices: NotRequired[dict[str, int]]


def title_key(title: str) -> str:
    return title.strip().casefold()


def quoted(title: str) -> str:
    """As a JSON string, so that no title can pass for another line of the text view."""
    return orjson.dumps(title).decode()


def new_row(title: str, priority: Priority, deadline: str, depends_on: list[str]) -> TaskRow:
    return {
        "title": title,
        "priority": priority,
        "deadline": deadline,
        "depends_on": depends_on,
        "completed": False,
        "deadline_missed": False,
        "dependency_violation": False,
        "duration_days": None,
        "weight": None,
    }


def with_prerequisites(tasks: Iterable[Key], needs: Callable[[Key], Iterable[Key]]) -> set[Key]:
    """These tasks, and all that must come before them at any depth."""
    found = set(tasks)
    unvisited = list(found)
    while unvisited:
        new = set(needs(unvisited.pop())) - found
        found |= new
        unvisited += new
    return found


def _read_deadline(text: str) -> str:
    if text.strip().lower() == NO_DEADLINE:
        return NO_DEADLINE
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise Refusal(f'deadline {quoted(text)} is neither a YYYY-MM-DD date nor "none"') from None


class TaskList:
    """Each edit is checked in full before anything changes."""

    def __init__(self, rows: Iterable[TaskRow] = (), key: Callable[[str], str] = title_key) -> None:
        # Titles with the same key name the same task.
        self.key = key
        self.rows = list(rows)
        self._by_key = {self.key(row["title"]): row for row in self.rows}
        self._links = sum(len(row["depends_on"]) for row in self.rows)

    def get(self, title: str) -> TaskRow | None:
        return self._by_key.get(self.key(title))

    def open_row(self, title: str) -> TaskRow:
        row = self._find(title, "task")
        if row["completed"]:
            raise Refusal(f"{quoted(row['title'])} is already completed")
        return row

    def add(
        self,
        title: str,
        priority: Priority | None,
        deadline: str | None,
        depends_on: list[str] | None,
    ) -> TaskRow:
        key = self.key(title)
        if not key:
            raise Refusal("the title is blank")
        if key in self._by_key:
            raise Refusal(f"{quoted(self._by_key[key]['title'])} is already on the list")
        row = self._by_key[key] = new_row(
            title.strip(),
            priority or "Normal",
            NO_DEADLINE if deadline is None else _read_deadline(deadline),
            self._prerequisites(depends_on) if depends_on else [],
        )
        self.rows.append(row)
        self._links += len(row["depends_on"])
        return row

    def update(
        self,
        title: str,
        priority: Priority | None,
        deadline: str | None,
        depends_on: list[str] | None,
    ) -> TaskRow:
        row = self.open_row(title)
        deadline = row["deadline"] if deadline is None else _read_deadline(deadline)
        if depends_on is not None:
            depends_on = self._prerequisites(depends_on, replacing=len(row["depends_on"]))
            if self.leads_to(depends_on, row["title"]):
                raise Refusal(f"{quoted(row['title'])} would depend on itself, which is a cycle")
            self._links += len(depends_on) - len(row["depends_on"])
            row["depends_on"] = depends_on
        row["priority"], row["deadline"] = priority or row["priority"], deadline
        return row

    def delete(self, title: str) -> TaskRow:
        row = self.open_row(title)
        if dependent := self.dependent_of(row):
            raise Refusal(
                f"{quoted(row['title'])} is a prerequisite of {quoted(dependent['title'])}"
            )
        del self._by_key[self.key(title)]
        self.rows.remove(row)
        self._links -= len(row["depends_on"])
        return row

    def dependent_of(self, row: TaskRow) -> TaskRow | None:
        title = row["title"]
        return next((other for other in self.rows if title in other["depends_on"]), None)

    def waiting_for(self, row: TaskRow) -> list[str]:
        """The titles of its prerequisites that are still open."""
        return [t for t in row["depends_on"] if not self._by_key[self.key(t)]["completed"]]

    def leads_to(self, titles: list[str], goal: str) -> bool:
        """Whether `goal` is among these or their prerequisites. Titles are spelled as listed."""
        return goal in with_prerequisites(titles, lambda t: self._find(t, "task")["depends_on"])

    def _find(self, title: str, what: str) -> TaskRow:
        row = self.get(title)
        if row is None:
            raise Refusal(f"unknown {what} {quoted(title)}: it is not on the list")
        return row

    def _prerequisites(self, titles: list[str], replacing: int = 0) -> list[str]:
        found = list(dict.fromkeys(self._find(title, "prerequisite")["title"] for title in titles))
        if self._links - replacing + len(found) > MAX_LINKS:
            raise Refusal(f"the list holds at most {MAX_LINKS} prerequisites in all")
        return found
