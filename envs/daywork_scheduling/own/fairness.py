"""Rules S5 to S7 in words. They are priced by the hour or shift, in `world.cost`."""

from collections.abc import Iterator
from typing import NamedTuple

from daywork_scheduling.world.cost import SHARE_COSTS, CostedRoster, outside
from daywork_scheduling.world.problem import Share, hours

_RULES = (("S5", "hours"), ("S6", "nights"), ("S7", "weekend shifts"))
STATEMENT = (
    "Fair shares, which follow each contract and are on the board: each "
    f"hour outside someone's share costs {SHARE_COSTS[0]}, rounded up (S5), each night "
    f"{SHARE_COSTS[1]} (S6), and each shift that starts on a weekend {SHARE_COSTS[2]} (S7)."
)


class Unfair(NamedTuple):
    rule: str
    what: str
    who: str
    said: str
    cost: int


def unfair(roster: CostedRoster) -> Iterator[Unfair]:
    for row, share in zip(roster.rows, roster.problem.shares, strict=False):
        load, who = roster.loads[row.employee.index], row.employee.id
        for kind, units in enumerate(outside(share, load, load)):
            if units:
                (rule, what), worked = _RULES[kind], load[kind] if kind else hours(load[kind])
                said = f"{who}'s {what} are {worked}; a fair share is {_range(share, kind)}"
                yield Unfair(rule, what, who, said, units * SHARE_COSTS[kind])


def in_words(share: Share) -> str:
    return " ".join(f"{_range(share, kind)} {what}" for kind, (_, what) in enumerate(_RULES))


def _range(share: Share, kind: int) -> str:
    low, high = share[kind] if kind else map(hours, share[kind])
    return f"{low}" if low == high else f"{low}-{high}"
