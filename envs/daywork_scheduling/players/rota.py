"""The players of `task_rota`. Each plans a whole rota from the prices, and then writes it."""

from collections.abc import Callable
from functools import wraps
from random import Random

from daywork.core.policy import AgentFactory, Policy
from daywork_scheduling.models import Rota, SchedulingObservation
from daywork_scheduling.players.actions import SUBMIT, Action, set_row
from daywork_scheduling.tasks.rota.game import RotaGame
from daywork_scheduling.tasks.rota.sheet import OFF, Sheet
from daywork_scheduling.world.problem import HOUR, SATURDAY, WEEK, Shift
from daywork_scheduling.world.roster import Roster
from daywork_scheduling.world.state import EmployeeRow

# Gives each person's line.
Planner = Callable[[Rota, Random], list[str]]

# In points of price, for `paced_lines`.
PACE, SCARCE, RUN, WEEKEND = 6, 15, 30, 5


def on_rota(plan: Planner) -> Callable[[AgentFactory], AgentFactory]:
    """Makes an agent of the other tasks play `task_rota` by this plan."""

    def decorate(other: AgentFactory) -> AgentFactory:
        @wraps(other)
        def agent(rng: Random) -> Policy:
            usual = other(rng)
            lines: list[str] = []

            def act(observation: SchedulingObservation) -> Action:
                if observation.rota is None:
                    action: Action = usual(observation)
                    return action
                lines[:] = lines or plan(observation.rota, rng)
                for person, line in zip(observation.rota.people, lines, strict=True):
                    if person.id not in observation.patterns:
                        return set_row(person.id, line)
                return SUBMIT

            return act

        return agent

    return decorate


def next_planted_line(game: RotaGame) -> Action:
    for index, line in enumerate(game.planted):
        if game.sheet.lines.get(index) != line:
            return set_row(game.sheet.rota.people[index].id, line)
    return SUBMIT


def random_lines(rota: Rota, rng: Random) -> list[str]:
    """Each day, any shift that the person has a price for, or none."""
    return [
        "".join(
            rng.choice([OFF, *(k for k, prices in each.prices.items() if prices[day] is not None)])
            for day in range(rota.days)
        )
        for each in rota.people
    ]


def cheapest_lines(rota: Rota, rng: Random) -> list[str]:
    """Each place in turn goes to whoever is cheapest and breaks no maximum by taking it."""
    return _fill(rota, lambda row, shift, price: price)


def paced_lines(rota: Rota, rng: Random) -> list[str]:
    """As `cheapest_lines`, with the price bent towards scarce shifts, whole runs and even hours."""
    usual = sum(rota.shift_hours[k] * sum(n) for k, n in rota.cover.items()) / len(rota.people)

    def bent(row: EmployeeRow, shift: Shift, price: int) -> float:
        person, day, free = rota.people[row.employee.index], shift.day, row.employee.availability
        owed = (person.min_hours + person.max_hours) / 2 - row.minutes / HOUR
        pace = owed / sum(free[day:]) / (usual / rota.days)
        value = price - PACE * pace * shift.minutes / (8 * HOUR)
        able = [each.prices.get(shift.period) for each in rota.people]
        spare = sum(prices[day] is not None for prices in able if prices) - shift.headcount
        value -= SCARCE / (1 + spare)
        if person.max_weekends is not None and day % WEEK >= SATURDAY:
            value += -WEEKEND if day % WEEK > SATURDAY and day - 1 in row.days else WEEKEND
        if rota.runs and day:
            yesterday, before = day - 1 in row.days, day - 2 in row.days
            if yesterday != before and day > 1:
                value += -RUN if yesterday else RUN
            if not yesterday and free[day + 1 : day + 2] == (0,):
                value += RUN
        return value

    return _fill(rota, bent)


def _fill(rota: Rota, value: Callable[[EmployeeRow, Shift, int], float]) -> list[str]:
    """Day by day, takes the pairs of person and shift from the lowest value up."""
    sheet = Sheet(rota)
    roster = Roster(sheet.roster.problem)
    for day, shifts in enumerate(sheet.shifts):
        pairs = [
            (value(row, shifts[kind], price), row, shifts[kind])
            for row, person in zip(roster.rows, rota.people, strict=True)
            for kind, prices in person.prices.items()
            if (price := prices[day]) is not None
        ]
        for _, row, shift in sorted(pairs, key=lambda pair: pair[0]):
            if day not in row.days and roster.is_open(shift) and roster.allows(row, shift):
                roster.assign(row, shift)
    return [
        "".join(row.days[day][0].period if day in row.days else OFF for day in range(rota.days))
        for row in roster.rows
    ]
