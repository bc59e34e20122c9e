"""Sets up the game that a reset asks for."""

from daywork.core.game import Setup
from daywork_scheduling.own.game import InstanceGame
from daywork_scheduling.spec import SPEC
from daywork_scheduling.tasks.config import DisruptedConfig, RosterConfig
from daywork_scheduling.tasks.disrupted.game import DisruptedGame
from daywork_scheduling.tasks.disrupted.generator import generate_disrupted
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.tasks.generator import generate
from daywork_scheduling.world.roster import Roster


def new_game(setup: Setup) -> RosterGame:
    task = SPEC.task(setup.task_id)
    week_id = f"week-{setup.seed}"
    if setup.instance is not None:
        return InstanceGame(setup.instance, week_id, task.target_score)
    config: RosterConfig = setup.config
    usual_shifts = task.config.model_fields["shifts"].default
    max_steps = -(-task.max_steps * config.shifts // usual_shifts)
    settings = TaskSettings(week_id, max_steps, task.target_score, config.grading)
    if isinstance(config, DisruptedConfig):
        return DisruptedGame(generate_disrupted(config, setup.rng), settings)
    puzzle = generate(config, setup.rng)
    return RosterGame(Roster(puzzle.problem, puzzle.start), settings, puzzle.solution)
