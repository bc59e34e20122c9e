"""Counts the assignments that the published roster did not have."""

from daywork_scheduling.world.roster import Handover, Roster


class Changes:
    def __init__(self, roster: Roster) -> None:
        self.published = {shift: rows[0].employee.index for shift, rows in roster.holders.items()}
        self.made = 0

    def follow(self, handovers: list[Handover]) -> None:
        for shift, giver, taker in handovers:
            published = self.published.get(shift)
            if taker and taker.employee.index != published:
                self.made += 1
            if giver and giver.employee.index != published:
                self.made -= 1
