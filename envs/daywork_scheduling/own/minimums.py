"""Who would break B5, B7 or B8 if the roster closed now, so that the score can count them."""

import re

from daywork_scheduling.world.problem import Contract
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow


class Minimums:
    """Follows a roster that starts empty."""

    def __init__(self, roster: Roster) -> None:
        days = len(roster.problem.calendar)
        # A byte a day, 1 if it is worked: searching it is far quicker than listing the runs.
        self._lines = [bytearray(days) for _ in roster.rows]
        self._too_short = [_short_run(row.employee.contract, days) for row in roster.rows]
        self.short = {row for row in roster.rows if row.employee.contract.min_minutes}

    def update(self, row: EmployeeRow, day: int) -> None:
        index = row.employee.index
        line = self._lines[index]
        line[day] = day in row.days
        if row.minutes < row.employee.contract.min_minutes or self._too_short[index].search(line):
            self.short.add(row)
        else:
            self.short.discard(row)


def _short_run(contract: Contract, days: int) -> re.Pattern[bytes]:
    """Matches too few days on between days off, or too few off between days on."""
    on, off = (min(days, max(0, least - 1)) for least in (contract.min_run, contract.min_days_off))
    return re.compile(rb"\x00(?=\x01)\x01{0,%d}\x00|\x01(?=\x00)\x00{0,%d}\x01" % (on, off))
