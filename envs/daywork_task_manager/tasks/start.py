"""Builds the game of each task."""

from daywork.core.game import Setup
from daywork_task_manager.tasks.brief.game import new_brief
from daywork_task_manager.tasks.drills import DrillGame
from daywork_task_manager.tasks.list_game import ListGame
from daywork_task_manager.tasks.plan.game import PlanGame
from daywork_task_manager.tasks.plan.generator import draw_titles, generate
from daywork_task_manager.tasks.plan.planting import plant
from daywork_task_manager.tasks.plan.score import measure


def new_game(setup: Setup) -> ListGame:
    task, rng, config = setup.task, setup.rng, setup.config
    if task.drill:
        return DrillGame(task, config.today)
    count = config.tasks
    if task.id == "plan":
        if config.is_planted:
            problem = plant(rng, config)
            return PlanGame(task, problem, measure(problem, config.strict))
        titles = draw_titles(rng, count)
        return PlanGame(task, *generate(rng, config, titles, strict=config.strict))
    return new_brief(task, rng, config, held_out=setup.split == "test")
