"""The built-in agents count time as a caller's own list does."""

from random import Random

import pytest

import daywork
from daywork_task_manager.players.greedy import greedy
from daywork_task_manager.players.heuristic import heuristic

FRIDAY = "2027-03-05"


@pytest.mark.parametrize("agent", [greedy, heuristic])
@pytest.mark.parametrize(
    ("calendar", "light_due", "heavy_due"),
    [
        # Saturday evening is two days from Friday morning, so there is time for both.
        ({"due_at": "end"}, FRIDAY, "2027-03-06"),
        # Monday morning leaves one working day, which the lighter task needs.
        ({"working_days": ["Mon", "Tue", "Fri"]}, "2027-03-08", "2027-03-09"),
    ],
)
def test_every_deadline_is_met_where_there_is_time(agent, calendar, light_due, heavy_due):
    tasks = [
        {"title": "Heavy", "weight": 1.5, "deadline": heavy_due},
        {"title": "Light", "weight": 1, "deadline": light_due},
    ]
    env, act = daywork.make("task_manager"), agent(Random(0))
    seen = env.reset(instance=calendar | {"today": FRIDAY, "tasks": tasks})
    while not seen.done:
        seen = env.step(act(seen))
    assert seen.violations == []
