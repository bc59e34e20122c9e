"""A task, and the base of its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict

from daywork.core.errors import ProtocolError, validate

TOP_LEVEL = 10


class Config(BaseModel):
    """Base of a task's settings. Every field has a default and bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def rounded(value: float) -> float:
    """To six places, several times faster than `round(value, 6)`."""
    return round(value * 1e6) / 1e6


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
    # The verbs that apply, where not all of the environment's do. Only these are offered as tools.
    verbs: tuple[str, ...] = ()
    # On a ladder task, the `config` of each level from 1 up.
    levels: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    # Played when a reset names no level. Without one, `config`'s own defaults are played.
    default_level: int | None = None

    def settings(self, level: int | None, config: Mapping[str, Any] | None) -> Config:
        """The level's preset, with `config` over it."""
        level = level or self.default_level
        if level and level > len(self.levels):
            allowed = f"levels 1 to {len(self.levels)}" if self.levels else "no levels"
            raise ProtocolError(f"level: {self.id} has {allowed}")
        preset = self.levels[level - 1] if level else {}
        return validate(self.config, {**preset, **(config or {})}, "config")

    def passes(self, score: float) -> bool:
        """Judged on the score as it is reported, to six places."""
        return rounded(score) >= self.target_score

    def step_limit(self, size: int, usual_size: int) -> int:
        """`max_steps` is for the usual size. Other sizes get it in proportion, rounded up."""
        return -(-self.max_steps * size // usual_size)
