"""Drops what breaks a hard rule, then gives each open shift to whoever has the fewest hours."""

from random import Random

from daywork.core.policy import Policy
from daywork_scheduling.models import SchedulingObservation
from daywork_scheduling.players.actions import SUBMIT, Action, assign, remove
from daywork_scheduling.players.observed import ObservedRoster
from daywork_scheduling.players.rota import cheapest_lines, on_rota


@on_rota(cheapest_lines)
def greedy(rng: Random) -> Policy:
    observed = ObservedRoster()

    def act(observation: SchedulingObservation) -> Action:
        roster = observed.sync(observation)
        if illegal := observed.illegal_assignments():
            return remove(*illegal[0])
        least_busy_first = sorted(roster.rows, key=lambda row: row.minutes)
        for shift in filter(roster.is_open, roster.shifts):
            for row in least_busy_first:
                if observed.allows(row, shift):
                    return assign(row.employee.id, shift.id)
        return SUBMIT

    return act
