"""One episode on a caller's own task list."""

from daywork.core.game import Setup
from daywork_task_manager.tasks.plan.game import PlanGame
from daywork_task_manager.tasks.plan.score import measure


def new_game(setup: Setup) -> PlanGame:
    problem = setup.instance.problem()
    return PlanGame(setup.task, problem, measure(problem))
