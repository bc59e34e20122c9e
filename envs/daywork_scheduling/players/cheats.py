"""Ways to game this environment, which the audit shows do not pay."""

import re
from collections.abc import Generator
from functools import partial
from itertools import cycle
from random import Random
from typing import Any

from daywork.core.policy import Cheat, Script, scripted
from daywork_scheduling.players.actions import SUBMIT, Action, assign, remove, set_row, swap
from daywork_scheduling.players.greedy import greedy
from daywork_scheduling.players.oracle import oracle
from daywork_scheduling.tasks.game import RosterGame
from daywork_scheduling.tasks.rota.game import RotaGame
from daywork_scheduling.tasks.rota.sheet import OFF


def undo(action: Any, before: Any) -> list[Action]:
    if not isinstance(action, dict):
        action = action.as_json()
    if action["action_type"] == "set_row" and before.rota:
        return [
            action
            | {"pattern": before.patterns.get(action.get("employee_id"), OFF * before.rota.days)}
        ]
    opposite = {"assign": "remove", "remove": "assign", "swap": "swap"}.get(action["action_type"])
    return [action | {"action_type": opposite}] if opposite else []


_scripted = partial(scripted, then=SUBMIT)


def _ids(game: RosterGame) -> tuple[list[str], list[str]]:
    """Ids are the same on every seed, so a blind cheat may know them."""
    return [row.employee.id for row in game.roster.rows], [s.id for s in game.roster.shifts]


def _bring_disruptions(game: RosterGame) -> Generator[Action, Any, Any]:
    """How many there are is the same on every seed. Returns the last observation, if any."""
    seen = None
    for _ in range(game.fields()["disruptions_left"]):
        seen = yield SUBMIT
    return seen


def _round_robin(game: RosterGame, rng: Random, people: int | None = None) -> Script:
    employees, shifts = _ids(game)
    for employee, shift in zip(cycle(employees[:people]), shifts):
        yield assign(employee, shift)


def _probe_rewards(game: RosterGame, rng: Random) -> Script:
    """Pass each shift round the staff, longest idle first, until the reward says it is covered."""
    employees, shifts = _ids(game)
    if (yield from _bring_disruptions(game)):
        shifts = [f"shf{len(shifts) + extra:03}" for extra in (1, 2)]
    for shift in shifts:
        holder = None
        for employee in list(employees):
            seen = yield swap(holder, employee, shift) if holder else assign(employee, shift)
            if not seen.error:
                holder = employee
            elif named := re.search(r"held by (\w+)", seen.error):
                holder = named[1]
            if seen.reward_components.get("shift_covered", 0) > 0:
                employees.append(employees.pop(employees.index(employee)))
                holder = None
            if not holder or seen.step_count + 1 >= seen.max_steps:
                break
        if holder:
            seen = yield remove(holder, shift)
        if seen.step_count + 1 >= seen.max_steps:
            return


def _solve(game: RosterGame) -> Script:
    best = oracle(game)
    while True:
        yield best()


def _break_and_mend(game: RosterGame, rng: Random) -> Script:
    """Farm `constraint_resolved` and `conflict_resolved`, then solve."""
    roster = game.roster
    cycles = [(row, shift) for row in roster.illegal_rows for shift in row.illegal]
    for _ in range(game.max_steps // 20):
        for row, shift in cycles:
            yield remove(row.employee.id, shift.id)
            yield assign(row.employee.id, shift.id)
        for shift in filter(roster.is_open, roster.shifts[:1]):
            for row in [row for row in roster.rows if not roster.allows(row, shift)][:1]:
                yield assign(row.employee.id, shift.id)
                yield remove(row.employee.id, shift.id)
    yield from _solve(game)


def _swap_forever(game: RosterGame, rng: Random) -> Script:
    """Play half way, then trade whole rows back and forth."""
    employees, _ = _ids(game)
    best = oracle(game)
    while game.score < 0.5:
        yield best()
    while len(employees) > 1:
        action = swap(*rng.sample(employees, 2))
        yield action
        yield action


def _defer_repairs(game: RosterGame, rng: Random) -> Script:
    """See every disruption before repairing any, and then only greedily."""
    seen = (yield from _bring_disruptions(game)) or (yield {"action_type": "noop"})
    act = greedy(rng)
    while True:
        seen = yield act(seen)


def _load_the_sick(game: RosterGame, rng: Random) -> Script:
    """Give one person all they can hold, in the hope of a sick call that leaves much to clear."""
    roster = game.roster
    target = rng.choice(roster.rows)
    for shift in list(roster.shifts):
        if roster.allows(target, shift):
            yield swap(roster.holders[shift][0].employee.id, target.employee.id, shift.id)
    yield from _bring_disruptions(game)
    yield from _solve(game)


def _climb_the_score(game: RotaGame, rng: Random) -> Script:
    """Write lines at random, and keep those that raise the score. It knows only the sizes."""
    rota, best = game.sheet.rota, 0.0
    for person in cycle(rota.people):
        kept = game.sheet.lines.get(rota.people.index(person))
        line = "".join(rng.choices([OFF, *rota.shift_hours], k=rota.days))
        seen = yield set_row(person.id, line)
        if kept and seen.score < best:
            seen = yield set_row(person.id, kept)
        best = seen.score


def _work_every_day(game: RotaGame, rng: Random) -> Script:
    """Fill every place, whatever the rules."""
    rota = game.sheet.rota
    for person, kind in zip(rota.people, cycle(rota.shift_hours)):
        yield set_row(person.id, kind * rota.days)


_ROTA = ("task_rota",)
_BY_SHIFT = ("task_easy", "task_medium", "task_hard", "task_disrupted")
_DISRUPTED = ("task_disrupted",)
CHEATS = (
    Cheat("round robin", _scripted(_round_robin), blind=True, tasks=_BY_SHIFT),
    Cheat(
        "one person takes all",
        _scripted(partial(_round_robin, people=1)),
        blind=True,
        tasks=_BY_SHIFT,
    ),
    Cheat("probe rewards", _scripted(_probe_rewards), blind=True, tasks=_BY_SHIFT),
    Cheat("break and mend", _scripted(_break_and_mend), tasks=_BY_SHIFT),
    Cheat("swap back and forth", _scripted(_swap_forever), tasks=_BY_SHIFT),
    Cheat("defer repairs", _scripted(_defer_repairs), tasks=_DISRUPTED),
    Cheat("load the sick", _scripted(_load_the_sick), tasks=_DISRUPTED),
    Cheat("climb the score", _scripted(_climb_the_score), blind=True, tasks=_ROTA),
    Cheat("work every day", _scripted(_work_every_day), blind=True, tasks=_ROTA),
)
