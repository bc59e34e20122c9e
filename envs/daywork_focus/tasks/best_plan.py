"""The most valuable set of a day's tasks, found exactly.

Time counts only the minutes that no message takes. Every window has fewer spare minutes than any
task is long, so tasks can only be done in the order they open. What a play leaves behind is then
its end, its load and its last assignment, and a play that another beats on all counts is dropped.
"""

from typing import NamedTuple

from daywork_focus.world.rules import BREAK_RELIEF, FULL


class Slot(NamedTuple):
    opens: int
    due: int
    minutes: int
    # The load of the whole task.
    strain: int
    group: int
    value: int


# Value negated, so that the best sorts first; debt; end; last group; and the slots taken.
# The load at a later minute t, resting until then, is debt - BREAK_RELIEF * t.
Play = tuple[int, int, int, int, tuple[int, ...]]


def best_plan(slots: list[Slot], switch_strain: int) -> tuple[int, ...]:
    """The positions of the slots to take. `slots` are in the order they open."""
    plays: list[Play] = [(0, 0, 0, -1, ())]
    for position, (opens, due, minutes, strain, group, value) in enumerate(slots):
        plays = _unbeaten(plays, opens, switch_strain)
        longer = []
        for cost, debt, end, last, taken in plays:
            start = end if end > opens else opens
            if start + minutes > due:
                continue
            debt = max(debt, BREAK_RELIEF * start) + strain + BREAK_RELIEF * minutes
            if taken and last != group:
                debt += switch_strain
            end = max(start + minutes, -((FULL - debt) // BREAK_RELIEF))
            if end <= due:
                longer.append((cost - value, debt, end, taken))
        kept: list[tuple[int, int]] = []
        for cost, debt, end, taken in sorted(longer):
            if not any(other <= debt and sooner <= end for other, sooner in kept):
                kept.append((debt, end))
                plays.append((cost, debt, end, group, (*taken, position)))
    return min(plays)[-1]


def _unbeaten(plays: list[Play], now: int, switch_strain: int) -> list[Play]:
    """Drop each play for which one that has ended by `now` is worth as much, with no more load."""
    rested = BREAK_RELIEF * now
    kept: list[Play] = []
    # The least debt of better plays: by last group, and were the group to change.
    least: dict[int, int] = {}
    after_switch = None
    for play in sorted(plays):
        _, debt, end, last, _ = play
        debt = debt if debt > rested else rested
        if (after_switch is not None and after_switch <= debt) or least.get(last, debt + 1) <= debt:
            continue
        kept.append(play)
        if end <= now:
            least[last] = debt
            if after_switch is None or debt + switch_strain < after_switch:
                after_switch = debt + switch_strain
    return kept
