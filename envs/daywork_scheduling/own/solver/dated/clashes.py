"""Which shifts one person cannot both hold, under H1, H5 and H6. Sets of shifts are bits."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from daywork_scheduling.world.problem import DAY, RosterProblem, Shift


class Clashes:
    def __init__(self, problem: RosterProblem) -> None:
        self._problem = problem
        self.on_day: list[list[Shift]] = [[] for _ in range(len(problem.calendar))]
        alike: list[defaultdict[tuple[int, int, int], int]] = [
            defaultdict(int) for _ in self.on_day
        ]
        for shift in problem.shifts:
            self.on_day[shift.day].append(shift)
            alike[shift.day][shift.start, shift.end, shift.minutes] |= 1 << shift.index
        reach = 2 + problem.min_rest // DAY

        @cache
        def rivals(day: int, start: int, end: int, minutes: int) -> int:
            found = 0
            for other_day in range(max(0, day - reach), min(len(alike), day + reach + 1)):
                rest = 0 if other_day == day else problem.min_rest
                for (begins, ends, length), bits in alike[other_day].items():
                    too_long = other_day == day and minutes + length > problem.max_day
                    if too_long or (begins < end + rest and start < ends + rest):
                        found |= bits
            return found

        # Each shift is among its own.
        self.of = [rivals(s.day, s.start, s.end, s.minutes) for s in problem.shifts]
        self.cliques = cache(self._find_cliques)

    def _find_cliques(self, day: int) -> list[list[Shift]]:
        """Groups that all clash, which between them hold every clash of that day's shifts."""
        left = {s.index: self.of[s.index] & ~(1 << s.index) for s in self.on_day[day]}
        found = []
        for first in left:
            while left[first]:
                members, candidates = 1 << first, self.of[first] & ~(1 << first)
                while candidates:
                    index = (candidates & left[first] or candidates).bit_length() - 1
                    members |= 1 << index
                    candidates &= self.of[index] & ~members
                found.append([self._problem.shifts[index] for index in _indices(members)])
                for shift in found[-1]:
                    if shift.index in left:
                        left[shift.index] &= ~members
        return found


def _indices(bits: int) -> Iterator[int]:
    while bits:
        yield (index := bits.bit_length() - 1)
        bits ^= 1 << index
