"""What `play` needs of any agent."""

from abc import ABC, abstractmethod
from random import Random
from typing import Any

from daywork.core.policy import Policy
from daywork.core.spec import EnvSpec
from daywork.recording import Recording


class Agent(ABC):
    name: str
    view = "full"
    in_process_only = False

    @property
    def label(self) -> str:
        """What to call it in logs and tables."""
        return self.name

    @abstractmethod
    def play(self, recording: Recording, rng: Random) -> None:
        """Plays until the episode is over, or the agent gives up."""


class PolicyAgent(Agent):
    """Chooses one action from each observation."""

    @abstractmethod
    def start(self, spec: EnvSpec, env: Any, rng: Random) -> Policy:
        """The policy for the episode that `env` has just begun."""

    def play(self, recording: Recording, rng: Random) -> None:
        policy = self.start(recording.spec, recording.env, rng)
        while not recording.done:
            recording.step(policy(recording.observation))
