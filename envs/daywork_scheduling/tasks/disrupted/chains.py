"""Repairs that pass one shift along a chain of people, each handing on another."""

from collections.abc import Iterator
from dataclasses import dataclass

from daywork_scheduling.world.problem import Shift
from daywork_scheduling.world.roster import Handover, Roster
from daywork_scheduling.world.state import EmployeeRow

# A disrupted shift is longer than S1's range, so whoever takes it must hand another on. So every
# repair of two changes is a chain, and if there is none, a chain of three is a shortest repair.
CHAIN_LENGTHS = (2, 3)


@dataclass(frozen=True, slots=True)
class ChainSearch:
    """Searches one team of a perfect roster. People outside it fix the range of hours."""

    roster: Roster
    team: list[EmployeeRow]
    disrupted: Shift
    # Who must give up the disrupted shift. Without one, it is an extra shift.
    sick: EmployeeRow | None

    def shortest_repair(self) -> list[Handover] | None:
        for length in CHAIN_LENGTHS:
            for chain in self.chains(length, strict=True):
                self.roster.carry_out(chain)
                perfect = not self.roster.violations
                self.roster.take_back(chain)
                if perfect:
                    return chain
        return None

    def chains(self, length: int, strict: bool) -> Iterator[list[Handover]]:
        """Those that suit hours and working days and, if strict, skills and days off."""
        others = [row for row in self.team if row is not self.sick]
        return self._extend(self.disrupted, self.sick, others, length, strict)

    def _extend(
        self,
        shift: Shift,
        giver: EmployeeRow | None,
        others: list[EmployeeRow],
        links: int,
        strict: bool,
    ) -> Iterator[list[Handover]]:
        fewest, most = self.roster.fewest_minutes, self.roster.most_minutes
        gained = shift.minutes
        if links == 1 and self.sick:
            others, gained = [self.sick], gained - self.disrupted.minutes
        for taker in others:
            employee = taker.employee
            if strict and not (employee.is_available(shift) and employee.is_qualified(shift)):
                continue
            minutes = taker.minutes + gained
            # Two shifts of one period on one day always clash, so only that one can be traded.
            that_day = taker.days.get(shift.day)
            if links == 1:
                if not that_day and fewest <= minutes <= most:
                    yield [Handover(shift, giver, taker)]
                continue
            remaining = [row for row in others if row is not taker]
            for (passed,) in [that_day] if that_day else list(taker.days.values()):
                if fewest <= minutes - passed.minutes <= most:
                    for rest in self._extend(passed, taker, remaining, links - 1, strict):
                        yield [Handover(shift, giver, taker), *rest]
