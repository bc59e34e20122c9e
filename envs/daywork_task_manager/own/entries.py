"""Which rows of a table are open tasks, and how they refer to each other."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from daywork.core.limits import MAX_NAME_LENGTH
from daywork.files.table import Row, says_something
from daywork_task_manager.own import cells, headings
from daywork_task_manager.world.rules import quoted, title_key

# Notion follows a related page's title with its address.
_ADDRESS = re.compile(r" \((?:https?://[^\s)]+|[^\s)]+\.(?:md|csv|html))\)")


@dataclass(eq=False)
class Entry:
    row: Row
    title: str
    # What tells it from another task of the same title.
    group: str
    is_done: bool
    parent: "Entry | None" = None
    has_subtasks: bool = False
    # Only open tasks.
    needs: list["Entry"] = field(default_factory=list)

    def lineage(self) -> list["Entry"]:
        """Itself, its parent, and so on."""
        found = [self]
        while parent := found[-1].parent:
            if parent in found:
                raise parent.row.fault(f"parent: {quoted(parent.title)} is a subtask of itself")
            found.append(parent)
        return found


def read_entries(rows: list[Row], notes: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    outline: list[tuple[int, Entry]] = []
    mains: dict[str, Entry] = {}
    heading = ""
    for row in rows:
        # Todoist gives sections and comments rows of their own.
        if "indent" in row.headings and row.text("type").lower() in ("section", "note", "meta"):
            continue
        column = next(each for each in headings.TITLES if each in row.headings)
        project, is_done = row.text("project").partition("\n")[0], _is_done(row, notes)
        if row.has("subtask"):
            heading = row.text(column) or heading
            entry = Entry(row, row.text("subtask"), heading or project, is_done, mains.get(heading))
        else:
            entry = Entry(row, heading := row.read(column, str), project, is_done)
            mains[heading] = entry
        if row.has("indent"):
            level = row.integer("indent")
            outline = [each for each in outline if each[0] < level]
            entry.parent = outline[-1][1] if outline else None
            outline.append((level, entry))
        entries.append(entry)
    return entries


def _is_done(row: Row, notes: list[str]) -> bool:
    done = any(map(cells.names_done, row.items("list", "\n")))
    for column in ("done", "status"):
        for text in filter(says_something, row.items(column, "\n")):
            said = cells.is_done(text, may_be_date=column == "done")
            if said is None and column == "done":
                raise row.fault(f"done: {text!r} is not yes, no, a date or a percentage")
            if said is None:
                notes.append(f"the status {text!r} is taken as not done")
            # Under Status, a number is more likely a code than a tick.
            done = done or bool(said and (column == "done" or text != "1"))
    return done


def link(entries: list[Entry], notes: list[str]) -> None:
    """Fills in parents and prerequisites, and makes the open tasks' titles unique."""
    names = _Names(entries)
    planned = [entry for entry in entries if not entry.is_done]
    for entry in planned:
        # An export may leave out a parent, or a task that waits, and the plan is the same.
        for text in entry.row.items("parent", "\n"):
            entry.parent = names.find(entry, "parent", _ADDRESS.sub("", text)) or entry.parent
        for name, other in names.listed(entry, "blocks"):
            if other:
                other.needs.append(entry)
            else:
                notes.append(f"{entry.row.place}: it blocks {quoted(name)}, which is not listed")
        for column in ("depends_on", "linked"):
            for name, other in names.listed(entry, column):
                if other:
                    entry.needs.append(other)
                elif column == "linked":
                    notes.append(f"{entry.row.place}: needs {name}, not exported; taken as done")
                else:
                    raise entry.row.fault(f"depends_on: no task is called {quoted(name)}")
    # A subtask waits for what its parent waits for, and the parent for the subtask.
    needs = {
        entry: [
            other
            for each in entry.lineage()
            for other in each.needs
            if not other.is_done and (each is entry or each not in other.lineage())
        ]
        for entry in planned
    }
    for entry in planned:
        if entry.parent in needs:
            entry.parent.has_subtasks = True
            needs[entry.parent].append(entry)
    for entry in planned:
        entry.needs = list(dict.fromkeys(needs[entry]))
    _tell_apart(planned)


def _tell_apart(planned: list[Entry]) -> None:
    def group(entry: Entry) -> str:
        return entry.parent.title if entry.parent else entry.group

    titles = Counter(title_key(entry.title) for entry in planned)
    in_group = Counter((title_key(entry.title), group(entry)) for entry in planned)
    marks = {}
    for entry in planned:
        if titles[key := title_key(entry.title)] > 1:
            is_alone = in_group[key, group(entry)] == 1
            marks[entry] = (is_alone and group(entry)) or entry.row.text("id").partition("\n")[0]
    seen: dict[str, Entry] = {}
    for entry in planned:
        if mark := marks.get(entry, "")[: MAX_NAME_LENGTH // 2]:
            entry.title = f"{entry.title[: MAX_NAME_LENGTH - len(mark) - 3]} ({mark})"
        if (first := seen.setdefault(title_key(entry.title), entry)) is not entry:
            raise entry.row.fault(f"the title {quoted(entry.title)} is also in {first.row.place}")


class _Names:
    """Finds a task by its title, or else by its id."""

    def __init__(self, entries: list[Entry]) -> None:
        self._titled: dict[str, list[Entry]] = {}
        self._numbered: dict[str, list[Entry]] = {}
        for entry in entries:
            self._titled.setdefault(title_key(entry.title), []).append(entry)
            for key in {title_key(each).lstrip("#") for each in entry.row.items("id", "\n")}:
                self._numbered.setdefault(key, []).append(entry)
        self._most_pieces = max((len(_pieces(key)) for key in self._titled), default=1)

    def find(self, asker: Entry, column: str, name: str) -> Entry | None:
        key = title_key(name)
        # Project planners mark the plain kind of link, finish to start, as in "3FS".
        number = re.sub(r"^#|(?<=\d)fs$", "", key)
        found = self._titled.get(key) or self._numbered.get(number, [])
        found = [each for each in found if each.group == asker.group] or found
        found = [each for each in found if not each.is_done] or found[:1]
        if len(found) > 1:
            places = " and ".join(each.row.place for each in found[:2])
            raise asker.row.fault(f"{column}: {quoted(name.strip())} could be {places}; use an id")
        return found[0] if found else None

    def listed(self, asker: Entry, column: str) -> Iterator[tuple[str, Entry | None]]:
        """The longest names that fit, so that a title may itself hold a comma."""
        cell = _ADDRESS.sub("", asker.row.text(column))
        pieces = _pieces(cell) if asker.row.has(column) or title_key(cell) in self._titled else []
        start = 0
        while start < len(pieces):
            for end in range(min(len(pieces), start + self._most_pieces), start, -2):
                name = "".join(pieces[start:end]).strip()
                if found := self.find(asker, column, name):
                    break
            if name:
                yield name, found
            start = end + 1


def _pieces(text: str) -> list[str]:
    """Names at the even places, and the separators between them at the odd ones."""
    return re.split(r"([,;|\n])", text)
