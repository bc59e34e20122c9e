"""Walks to a perfect roster without ever breaking a hard rule.

On `task_disrupted` that roster is the published one with the shortest repair of each disruption
that has arrived. Those still to come play no part. On a caller's own problem it is the best
roster that the solver finds in a time that grows with the problem.
"""

from collections.abc import Callable
from threading import Event
from time import monotonic

from daywork_scheduling.own.game import InstanceGame
from daywork_scheduling.players.actions import SUBMIT, Action, assign, remove, swap
from daywork_scheduling.players.rota import next_planted_line
from daywork_scheduling.tasks.disrupted.priced import PricedGame
from daywork_scheduling.tasks.game import RosterGame
from daywork_scheduling.tasks.rota.game import RotaGame
from daywork_scheduling.world.problem import Assignment

SECONDS_A_PLACE, LEAST_SECONDS, MOST_SECONDS = 0.02, 10, 300


def oracle(game: RosterGame | RotaGame) -> Callable[[], Action]:
    if isinstance(game, RotaGame):
        return lambda: next_planted_line(game)
    if isinstance(game, InstanceGame):
        return _solved(game)
    return lambda: _next_action(game)


def _solved(game: InstanceGame) -> Callable[[], Action]:
    from daywork_scheduling.own.solver.search import search

    roster = game.roster
    seconds = min(MOST_SECONDS, max(LEAST_SECONDS, SECONDS_A_PLACE * roster.places))
    found = search(roster.problem, monotonic() + seconds, lambda objective: None, Event())
    wanted = dict.fromkeys(sorted(found.assignments, key=_in_order))
    ids = [employee.id for employee in roster.problem.employees]

    def next_action() -> Action:
        held = set(roster.assignments())
        if wrong := held - wanted.keys():
            employee, shift = min(wrong, key=_in_order)
            return remove(ids[employee], shift.id)
        missing = (assign(ids[e], shift.id) for e, shift in wanted if (e, shift) not in held)
        return next(missing, SUBMIT)

    return next_action


def _in_order(assignment: Assignment) -> tuple[int, int]:
    employee, shift = assignment
    return shift.index, employee


def _next_action(game: RosterGame) -> Action:
    roster = game.roster
    wanted = [(roster.rows[employee], shift) for employee, shift in game.solution()]
    missing = [(row, shift) for row, shift in wanted if not row.holds(shift)]
    if isinstance(game, PricedGame) and len(missing) > 1:
        # A full repair ends the episode, so one sick call is kept for last.
        sick = (s for _, s in missing for r in roster.holders.get(s, ()) if s in r.illegal)
        last = next(sick, None)
        missing = [(row, shift) for row, shift in missing if shift is not last]
    right = set(wanted)
    misplaced = {
        shift: holder
        for _, shift in missing
        for holder in roster.holders.get(shift, ())
        if (holder, shift) not in right
    }
    # Wrong assignments go first, since they may stand in the way of right ones.
    for row, shift in missing:
        if shift in misplaced and roster.allows(row, shift):
            return swap(misplaced[shift].employee.id, row.employee.id, shift.id)
    for shift, holder in misplaced.items():
        return remove(holder.employee.id, shift.id)
    for row, shift in missing:
        return assign(row.employee.id, shift.id)
    return SUBMIT
