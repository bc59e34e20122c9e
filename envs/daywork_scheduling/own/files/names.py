"""People's names in a table's cells."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from daywork.files.table import Row
from daywork_scheduling.own.instance import name_key

NAME_HEADINGS = (
    *("employee", "staff", "person", "employee name", "staff name", "full name", "who"),
    *("staff member", "team member", "worker", "nurse"),
)
HOLDER_HEADINGS = (*NAME_HEADINGS, "names", "assigned", "assigned to", "assignee", "pinned")

_NOBODY = {"open", "(open)", "vacant", "unfilled", "unassigned", "tbc", "tbd", "tba", "?", "anyone"}


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._spelled = {name_key(name): name for name in names}

    def find(self, name: str) -> str | None:
        """As the staff table spells it."""
        return self._spelled.get(name_key(name))

    def written_in(self, row: Row) -> list[str]:
        """The `name` cell holds one name, several, or none for an open place."""
        if self.find(row.text("name")):
            return [row.text("name")]
        names: list[str] = []
        for item in row.items("name"):
            names += [item] if self.find(item) else re.split(r" ?[/&+] ?| and ", item)
        return [name for name in names if self.find(name) or name_key(name) not in {"", *_NOBODY}]

    def closest(self, name: str, likeness: float = 0.6) -> str | None:
        close = get_close_matches(name_key(name)[:100], self._spelled, 1, likeness)
        return self._spelled[close[0]] if close else None

    def unknown(self, name: str) -> str:
        hint = f"; did you mean {close!r}?" if (close := self.closest(name)) else ""
        return f"nobody on the staff is called {name!r:.100}{hint}"

    def known(self, row: Row, name: str) -> str:
        if found := self.find(name):
            return found
        raise row.fault(self.unknown(name))
