"""One episode on a caller's own task list."""

from typing import Any

from daywork.core.game import Setup
from daywork_task_manager.own.clock import OwnProblem
from daywork_task_manager.tasks.plan.game import PlanGame
from daywork_task_manager.tasks.plan.score import measure


class OwnGame(PlanGame):
    problem: OwnProblem

    def fields(self) -> dict[str, Any]:
        clock = self.problem.clock
        calendar = {
            "working_days": sorted(clock.weekdays),
            "due_at": "end" if clock.due_at_end_of_day else "start",
            "day_used": self.progress.day % clock.ticks_a_day / clock.ticks_a_day,
        }
        return super().fields() | {"calendar": calendar}


def new_game(setup: Setup) -> PlanGame:
    problem = setup.instance.problem()
    return OwnGame(setup.task, problem, measure(problem))
