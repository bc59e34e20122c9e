"""The cheapest legal line for one employee under the benchmark's rules, given each shift's cost.

A line is stints of work with days off between them. One dynamic programme finds the cheapest
stint for each last day, length and total of minutes. A second strings stints together, counting
minutes and weekends. Both take whole arrays at a step, which is what makes them fast in Python.
"""

from math import gcd
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from daywork_scheduling.world.problem import SATURDAY, WEEK, Employee, RosterProblem

Floats = NDArray[np.floating[Any]]
# For each day, the position of the type of shift worked, or OFF.
Line = NDArray[np.intp]

OFF = -1
LONGEST_STINT = 14
# Over a long roster, running totals stay in a corridor this wide around an even pace.
CORRIDOR_SHIFTS, CORRIDOR_WEEKENDS = 20, 9
# Shifts whose lengths share no large divisor have too many totals to tabulate.
MOST_CELLS = 200_000_000


class Stints:
    """Runs of working days. Minutes are counted in units, past those of the shortest shift."""

    def __init__(self, extra_units: Line, may_follow: NDArray[np.bool_], longest: int) -> None:
        self._extra = extra_units
        self._longest, self._step = longest, int(extra_units.max())
        self.totals = longest * self._step + 1
        # Many types may come after the same ones, so the best of those is found once.
        before, group = np.unique(may_follow.T, axis=0, return_inverse=True)
        self._barred = np.where(before, 0, np.inf).astype(np.float32)
        self._group = group.ravel()
        self._earlier_total = np.arange(self.totals) - extra_units[:, None] + self._step

    def tabulate(self, costs: Floats) -> Floats:
        """The least cost by length less one, extra units and last day. `costs` is type by day."""
        types, days = costs.shape
        step = self._step
        table = np.full((self._longest, types, self.totals, days), np.inf, np.float32)
        table[0, np.arange(types), self._extra] = costs
        best = np.full((len(self._barred), step + self.totals, days - 1), np.inf, np.float32)
        barred, group = self._barred[:, :, None, None], self._group[:, None]
        for length in range(1, self._longest):
            reach = length * step + 1
            shorter = table[length - 1, :, :reach, :-1] + barred
            np.minimum.reduce(shorter, axis=1, out=best[:, step : step + reach])
            np.add(best[group, self._earlier_total], costs[:, None, 1:], table[length, :, :, 1:])
        self._table = table
        least: Floats = table.min(axis=1)
        return least

    def trace(self, line: Line, last_day: int, length: int, extra: int) -> None:
        """Writes one stint of the last table into the line."""
        barred: Any = 0
        for back in range(length):
            day = last_day - back
            kind = line[day] = (self._table[length - 1 - back, :, extra, day] + barred).argmin()
            extra -= self._extra[kind]
            barred = self._barred[self._group[kind]]

    def forget(self) -> None:
        del self._table


class LineFinder:
    """It keeps every rule but B3's maxima above zero, which are the caller's to price."""

    def __init__(self, problem: RosterProblem, employee: Employee) -> None:
        contract = employee.contract
        days = self._days = len(problem.calendar)
        kinds = problem.shifts[: len(problem.shifts) // days]
        self.most = np.array([contract.max_shifts.get(kind.period, days) for kind in kinds])
        self._types = np.flatnonzero(self.most) if self.most.any() else np.arange(1)
        own = [kinds[position] for position in self._types]
        free = np.array(employee.availability) * bool(self.most.any() and contract.max_run)
        self._days_off = np.where(free, 0, np.inf).astype(np.float32)

        unit = gcd(*(kind.minutes for kind in own))
        units = np.array([kind.minutes // unit for kind in own])
        longest = max(1, min(contract.max_run, days, max(LONGEST_STINT, contract.min_run)))
        banned = problem.not_followed_by
        may_follow = np.array([[b.period not in banned[a.period] for b in own] for a in own])
        self._stints = Stints(units - units.min(), may_follow, longest)

        # A move takes the line up to a day. It is a stint, or with length 0 a day off.
        spread = int(units.max() - units.min())
        moves = [(n, extra) for n in range(longest + 1) for extra in range(n * spread + 1)]
        self._moves = moves
        most_units = min(contract.max_minutes // unit, days * int(units.max()))
        fewest_units = -(-contract.min_minutes // unit)
        # The wider the range of minutes allowed, the less is known of the pace.
        width = CORRIDOR_SHIFTS * int(units.max()) + max(0, most_units - fewest_units)
        pace = np.concatenate([[0], np.cumsum(free)]) / max(1, free.sum())
        unit_floor, unit_span = _corridor(pace, (fewest_units + most_units) / 2, most_units, width)
        cells_a_day = unit_span * CORRIDOR_WEEKENDS + len(own) ** 2
        self.is_practical = days * len(moves) * cells_a_day <= MOST_CELLS
        if not self.is_practical:
            return

        length, extra = np.array(moves).T
        self._stint_of_move = length[1:] - 1, extra[1:]
        end = np.arange(1, days + 1)[:, None]
        start = end - length
        too_short = (length < contract.min_run) & (length > 0) & (start > 0) & (end < days)
        self._barred = np.where(too_short | (start < 0), np.inf, 0).astype(np.float32)
        rest = max(1, contract.min_days_off)
        source = np.where(length, np.maximum(start - rest, 0), end - 1)

        touched = np.where(length, (end + 1) // WEEK - np.maximum(start, 0) // WEEK, 0)
        most_weekends = contract.max_weekends
        if most_weekends >= (days - SATURDAY + WEEK - 1) // WEEK:
            touched, most_weekends = 0 * touched, 0
        weekend_floor, weekend_span = _corridor(
            pace, most_weekends, most_weekends, CORRIDOR_WEEKENDS
        )
        self._lay_out(
            source,
            weekend_floor[end] - weekend_floor[source] - touched,
            unit_floor[end] - unit_floor[source] - (length * units.min() + extra),
            (weekend_span, unit_span),
        )
        self._too_few = max(0, fewest_units - int(unit_floor[-1]))

    def _lay_out(self, source: Line, down: Line, across: Line, window: tuple[int, int]) -> None:
        """Each day has a window of weekends by units, in a margin that a move may reach into."""
        top, left = max(0, -int(down.min())), max(0, -int(across.min()))
        height = top + window[0] + max(0, int(down.max()))
        width = left + window[1] + max(0, int(across.max()))
        self._shape = self._days + 1, height, width
        self._window, self._corner = window, (top, left)
        self._origins = (source * height + top + down) * width + left + across

    def cheapest(self, costs: Floats) -> Line | None:
        """`costs` is day by type, and infinite for a shift to avoid."""
        stints = self._stints.tabulate(costs.T[self._types].astype(np.float32) + self._days_off)
        move_costs = self._barred.copy()
        move_costs[:, 1:] += stints[self._stint_of_move].T

        (top, left), (rows, columns) = self._corner, self._window
        _, height, width = self._shape
        table = np.full(self._shape, np.inf, np.float32)
        cells, inner = table.ravel(), table[:, top : top + rows, left : left + columns]
        count = cells.size - (rows - 1) * width - columns + 1
        windows = as_strided(cells, (count, rows, columns), (cells.itemsize, *table.strides[1:]))
        inner[0, 0, 0] = 0
        least = np.minimum.reduce
        for origins, cost, today in zip(
            self._origins, move_costs[:, :, None, None], inner[1:], strict=True
        ):
            reached = windows[origins]
            reached += cost
            least(reached, 0, None, today)

        line = None
        ends = inner[-1, :, self._too_few :]
        if ends.size and ends.min() < np.inf:
            row, column = divmod(int(ends.argmin()), ends.shape[1])
            day, cell = self._days, row * width + column + self._too_few
            line = np.full(self._days, OFF)
            while day:
                sources = self._origins[day - 1] + cell
                move = (cells[sources] + move_costs[day - 1]).argmin()
                self._stints.trace(line, day - 1, *self._moves[move])
                day, cell = divmod(int(sources[move]) - top * width - left, height * width)
            line = np.where(line == OFF, OFF, self._types[line])
        self._stints.forget()
        return line


def _corridor(pace: Floats, target: float, most: int, width: int) -> tuple[Line, int]:
    """The least running total kept before each day, and how many are kept."""
    span = min(width, most) + 1
    floor: Line = np.clip(np.rint(pace * target).astype(np.intp) - span // 2, 0, most + 1 - span)
    floor[0] = 0
    return floor, span
