"""Picks evenly among the legal assignments and the removals of illegal ones, until none is left."""

from random import Random

from daywork.core.policy import Policy
from daywork_scheduling.models import SchedulingObservation
from daywork_scheduling.players.actions import SUBMIT, Action, assign, remove
from daywork_scheduling.players.observed import ObservedRoster
from daywork_scheduling.players.rota import on_rota, random_lines


@on_rota(random_lines)
def random_agent(rng: Random) -> Policy:
    observed = ObservedRoster()

    def act(observation: SchedulingObservation) -> Action:
        roster = observed.sync(observation)
        illegal = list(dict.fromkeys(observed.illegal_assignments()))
        open_shifts = list(filter(roster.is_open, roster.shifts))
        pairs = len(open_shifts) * len(roster.rows)
        # Drawing until a move is legal is as even as listing the legal ones, and much cheaper.
        rejected: set[int] = set()
        while len(rejected) < pairs + len(illegal):
            draw = rng.randrange(pairs + len(illegal))
            if draw >= pairs:
                return remove(*illegal[draw - pairs])
            position, employee = divmod(draw, len(roster.rows))
            row, shift = roster.rows[employee], open_shifts[position]
            if draw not in rejected and observed.allows(row, shift):
                return assign(row.employee.id, shift.id)
            rejected.add(draw)
        return SUBMIT

    return act
