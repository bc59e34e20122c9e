"""Sets up the game of a generated task."""

from daywork.core.game import Setup
from daywork_scheduling.tasks.config import DisruptedConfig, RosterConfig
from daywork_scheduling.tasks.disrupted.at_once import AtOnceGame
from daywork_scheduling.tasks.disrupted.game import DisruptedGame
from daywork_scheduling.tasks.disrupted.generator import generate_disrupted
from daywork_scheduling.tasks.disrupted.priced import PricedGame
from daywork_scheduling.tasks.disrupted.prices import draw_prices
from daywork_scheduling.tasks.disrupted.trades import generate_at_once
from daywork_scheduling.tasks.game import RosterGame, TaskSettings
from daywork_scheduling.tasks.generator import generate
from daywork_scheduling.tasks.rota.config import RotaConfig
from daywork_scheduling.tasks.rota.game import RotaGame


def new_game(setup: Setup) -> RosterGame | RotaGame:
    if isinstance(setup.config, RotaConfig):
        return RotaGame(setup)
    task = setup.task
    config: RosterConfig = setup.config
    max_steps = task.step_limit(config.shifts, task.config.model_fields["shifts"].default)
    settings = TaskSettings(f"week-{setup.seed}", max_steps, task, config.grading)
    if isinstance(config, DisruptedConfig) and config.sick_calls:
        roster, repair = generate_at_once(config, setup.rng)
        if not config.priced:
            return AtOnceGame(settings, roster, repair)
        return PricedGame(settings, roster, repair, draw_prices(roster.problem, repair, setup.rng))
    if isinstance(config, DisruptedConfig):
        return DisruptedGame(settings, *generate_disrupted(config, setup.rng))
    roster, solution = generate(config, setup.rng)
    return RosterGame(roster, settings, solution)
