import pytest

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork_focus.players.oracle import best_action
from daywork_focus.spec import SPEC


class Student(Episode):
    """An episode, with shorthands for playing it."""

    def __init__(self, task_id="task_1", seed=0, reward="dense", **options):
        super().__init__(SPEC, ResetOptions(task_id=task_id, seed=seed, reward=reward, **options))
        self.world = self.game.world
        self.earned = 0.0

    def step(self, action):
        observation = super().step(action)
        self.earned += observation["reward"]
        return observation

    def do(self, action_type, reasoning="", **fields):
        return self.step({"action_type": action_type, "reasoning": reasoning, **fields})

    def typed(self):
        return SPEC.observation_model.model_validate(self.observation())

    def play_well(self, until=lambda world: False):
        while not self.done and not until(self.world):
            self.step(best_action(self.world))
        return self

    def play_agent(self, policy):
        while not self.done:
            self.step(policy(self.typed()))
        return self

    def to_message(self):
        return self.play_well(until=lambda world: world.event)


@pytest.fixture(scope="session")
def student():
    return Student
