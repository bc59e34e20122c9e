"""First fit, then simulated annealing over trades between two people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log
from random import Random
from time import monotonic

from daywork_scheduling.own.solver.dated.clashes import Clashes
from daywork_scheduling.own.solver.dated.tallies import Tallies
from daywork_scheduling.own.solver.state import SearchState
from daywork_scheduling.world.cost import SOFT_COST
from daywork_scheduling.world.dated_rules import can_take
from daywork_scheduling.world.problem import Assignment, RosterProblem, by_start

HOTTEST, COLDEST = 1.0, 0.17
MOVES_BETWEEN_OFFERS = 1_000
LONGEST_BLOCK = 6

Shifts = Sequence[int]


class Annealer:
    """People and shifts are their indices. It never moves the problem's fixed assignments."""

    def __init__(self, problem: RosterProblem, clashes: Clashes) -> None:
        self._problem, self._random = problem, Random(0).random
        tallies, staff = Tallies(problem, clashes), problem.employees
        self._adds, self._barring = tallies.of, tallies.barring
        self._day = [shift.day for shift in problem.shifts]
        self._demand = [shift.demand for shift in problem.shifts]
        self._days = len(problem.calendar)
        self._room = [shift.headcount for shift in problem.shifts]
        fixed = defaultdict(list)
        self.objective = sum(shift.demand * shift.headcount for shift in problem.shifts)
        for person, shift in problem.fixed:
            fixed[person].append(shift)
            self.objective -= shift.demand * (self._room[shift.index] > 0)
            self.objective += SOFT_COST * (not staff[person].likes(shift))
            self._room[shift.index] -= 1
        starts = [tallies.start(each, fixed[each.index]) for each in staff]
        self._tally = [tally for tally, _ in starts]
        self._price = [price for _, price in starts]
        self._cost = [price(tally) or 0 for tally, price in starts]
        self.objective += sum(self._cost)
        # For each shift, who can take it, and what their preferences make that cost.
        self._dislike: list[dict[int, int]] = [
            {e.index: SOFT_COST * (not e.likes(s)) for e in staff if can_take(problem, e, s)}
            if s.day >= problem.first_free_day and self._room[s.index] > 0
            else {}
            for s in problem.shifts
        ]
        self._able = [list(each) for each in self._dislike]
        self._open = [shift for shift, able in enumerate(self._able) if able]
        self._lines: list[list[Shifts]] = [[()] * self._days for _ in staff]

    def assignments(self) -> list[Assignment]:
        shifts, lines = self._problem.shifts, enumerate(self._lines)
        held = [(person, shifts[s]) for person, line in lines for day in line for s in day]
        return [*self._problem.fixed, *held]

    def become(self, assignments: Iterable[Assignment]) -> None:
        held, wanted = set(self.assignments()), set(assignments)
        changes: defaultdict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for person, shift in held ^ wanted:
            changes[person][(person, shift) in wanted].append(shift.index)
        for person, (drop, take) in changes.items():
            self._alone(person, drop, take, float("inf"))

    def first_fit(self) -> None:
        """Each place goes to whoever it costs least, and of those to who is least near full."""
        problem = self._problem
        worked = [0.0] * len(problem.employees)
        for shift in sorted((problem.shifts[s] for s in self._open), key=by_start):
            take = (shift.index,)
            offers = [
                (found[0] > 0 and found[0], worked[person], person)
                for person in self._able[shift.index]
                if (found := self._try(person, (), take))
            ]
            for _, _, person in sorted(offers)[: self._room[shift.index]]:
                self._alone(person, (), take, float("inf"))
                worked[person] += shift.minutes / (1 + sum(problem.shares[person].minutes))

    def anneal(self, state: SearchState, seconds: float) -> None:
        """One cooling from the best roster so far, or from an alternative that covers more."""
        started = monotonic()
        self.become(state.assignments)
        while state.seconds_left and (spent := monotonic() - started) < seconds:
            if state.alternatives:
                fuller = state.alternatives.popleft()
                if len(fuller) > len(self.assignments()):
                    self.become(fuller)
                    started, seconds = monotonic(), min(seconds, state.seconds_left)
                    continue
            self.wander(MOVES_BETWEEN_OFFERS, HOTTEST * (COLDEST / HOTTEST) ** (spent / seconds))
            if self.objective < state.objective:
                state.offer(self.assignments(), self.objective)

    def wander(self, moves: int, temperature: float) -> None:
        random, everyone = self._random, range(len(self._lines))
        costly = [person for person in everyone if self._cost[person]] or everyone
        for _ in range(moves):
            allowance, pick = -temperature * log(1 - random()), random()
            if pick < 0.15 and self._open:
                self._fill(allowance)
            else:
                among = costly if pick < 0.5 else everyone
                self._trade(among[int(random() * len(among))], allowance)

    def _trade(self, one: int, allowance: float) -> None:
        """Two people exchange a block of days, or two single days."""
        random, days, mine = self._random, self._days, self._lines[one]
        day = int(random() * days)
        if mine[day]:
            able = self._able[mine[day][0]]
            other = able[int(random() * len(able))]
        else:
            other = int(random() * len(self._lines))
        theirs = self._lines[other]
        give, take = mine[day], theirs[day]
        if give == take:
            return
        kind = random()
        if kind < 0.35:
            length = 2 + int(random() * (LONGEST_BLOCK - 1))
            first = max(0, day - int(random() * length))
            more: Iterable[int] = range(first, min(days, first + length))
        elif kind < 0.8:
            # A day that evens out the first is best sought in the same week, for H3's sake.
            span = self._problem.calendar.weeks[day] if kind < 0.6 else range(days)
            more = ()
            for _ in range(4):
                second = span[int(random() * len(span))]
                if len(mine[second]) - len(theirs[second]) == len(take) - len(give):
                    more = (second,)
                    break
        else:
            more = ()
            if give and take and kind > 0.95:
                # Split days come about, and come apart, one shift at a time.
                give, take = (give[int(random() * len(give))],), ()
        for each in more:
            if each != day and mine[each] != theirs[each]:
                give, take = (*give, *mine[each]), (*take, *theirs[each])
        ours = self._try(one, give, take)
        if ours and (others := self._try(other, take, give)) and ours[0] + others[0] <= allowance:
            self._apply(one, give, take, ours)
            self._apply(other, take, give, others)

    def _fill(self, allowance: float) -> None:
        """Someone takes an open place, and may give up a shift for it, which another may take."""
        random = self._random
        shift = self._open[int(random() * len(self._open))]
        able, day = self._able[shift], self._day[shift]
        person = able[int(random() * len(able))]
        if self._alone(person, (), (shift,), allowance):
            return
        line, week = self._lines[person], self._problem.calendar.weeks[day]
        near = min(self._days - 1, max(0, day + int(random() * 3) - 1))
        own = line[day] or line[near] or line[week[int(random() * len(week))]]
        if not own:
            return
        drop = (own[int(random() * len(own))],)
        if ours := self._try(person, drop, (shift,)):
            able = self._able[drop[0]]
            other = able[int(random() * len(able))]
            if other != person and (others := self._try(other, (), drop)):
                if ours[0] + others[0] - self._demand[shift] <= allowance:
                    self._alone(person, drop, (shift,), float("inf"))
                    self._alone(other, (), drop, float("inf"))
            else:
                self._alone(person, drop, (shift,), allowance)

    def _alone(self, person: int, drop: Shifts, take: Shifts, allowance: float) -> bool:
        """One person leaves places open and takes open ones, if that is legal and cheap enough."""
        if not (found := self._try(person, drop, take)):
            return False
        cover = sum([self._demand[s] for s in drop]) - sum([self._demand[s] for s in take])
        if found[0] + cover > allowance:
            return False
        self._apply(person, drop, take, found)
        self.objective += cover
        for shifts, change in ((drop, 1), (take, -1)):
            for shift in shifts:
                was_open = self._room[shift] > 0
                self._room[shift] += change
                if was_open != (self._room[shift] > 0):
                    (self._open.remove if was_open else self._open.append)(shift)
        return True

    def _try(self, person: int, drop: Shifts, take: Shifts) -> tuple[int, int, int] | None:
        """The change in the person's cost, their new tally and its price; None if illegal."""
        tally, change, adds, dislike = self._tally[person], 0, self._adds, self._dislike
        for shift in drop:
            tally -= adds[shift]
            change -= dislike[shift][person]
        for shift in take:
            if person not in dislike[shift] or tally & self._barring[shift]:
                return None
            tally += adds[shift]
            change += dislike[shift][person]
        cost = self._price[person](tally)
        return None if cost is None else (change + cost - self._cost[person], tally, cost)

    def _apply(self, person: int, drop: Shifts, take: Shifts, found: tuple[int, int, int]) -> None:
        change, self._tally[person], self._cost[person] = found
        self.objective += change
        line, day = self._lines[person], self._day
        for shift in drop:
            line[day[shift]] = tuple([each for each in line[day[shift]] if each != shift])
        for shift in take:
            line[day[shift]] = (*line[day[shift]], shift)
