"""How one plan differs from another."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from daywork_scheduling.own.instance import DatedRoster
from daywork_scheduling.world.problem import Assignment, RosterProblem, Shift, by_start


class Change(NamedTuple):
    """One place's holder before and after, by index. None is an open place."""

    shift: Shift
    before: int | None
    after: int | None


def changes_between(old: Iterable[Assignment], new: Iterable[Assignment]) -> list[Change]:
    before, after = set(old), set(new)
    moved: defaultdict[Shift, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for person, shift in before ^ after:
        moved[shift][(person, shift) in after].append(person)
    return [
        Change(shift, *pair)
        for shift in sorted(moved, key=by_start)
        for pair in zip_longest(*map(sorted, moved[shift]))
    ]


def in_words(problem: RosterProblem, change: Change) -> str:
    before, after = ("nobody" if n is None else problem.employees[n].name for n in change[1:])
    return f"{change.shift.id}: from {before} to {after}"


def as_json(given: DatedRoster, change: Change) -> dict[str, str]:
    shift = given.shifts[change.shift.index]
    before, after = ("" if n is None else given.staff[n].name for n in change[1:])
    when = {"date": shift.date.isoformat(), "start": shift.start, "end": shift.end}
    return when | {"skill": shift.skill_text, "from": before, "to": after}
