"""A task, and the base of its settings."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict


class Config(BaseModel):
    """Base of a task's settings. Every field has a default and bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Task:
    id: str
    description: str
    difficulty: str
    max_steps: int
    target_score: float
    version: int = 1
    config: type[Config] = Config
    # A fixed script may solve a drill, so it stays out of headline scores.
    drill: bool = False
    # The audit holds `greedy` and `random` well below the oracle on a challenge.
    challenge: bool = False

    def passes(self, score: float) -> bool:
        """Judged on the score as it is reported, to six places."""
        return round(score * 1e6) / 1e6 >= self.target_score

    def step_limit(self, size: int, usual_size: int) -> int:
        """`max_steps` is for the usual size. Other sizes get it in proportion, rounded up."""
        return -(-self.max_steps * size // usual_size)
