"""What a training run found."""

from dataclasses import dataclass
from typing import Any

from daywork.evaluation.estimates import Estimate
from daywork.evaluation.tables import Grid, mean_and_interval


@dataclass(frozen=True)
class Stage:
    name: str
    score: Estimate
    # Over the stage before, paired by seed.
    gain: Estimate | None


@dataclass(frozen=True)
class Results:
    split: str
    # Of the held-out problems.
    level: int | None
    seeds: int
    stages: list[Stage]
    # TRL's log of each GRPO step.
    steps: list[dict[str, Any]]

    @property
    def title(self) -> str:
        return f"Score on {self.split}" + (f", level {self.level}" if self.level else "")

    def grid(self) -> Grid:
        header = ["Checkpoint", self.title, "95% interval", "Gain", "95% interval"]
        rows = [
            [stage.name, *mean_and_interval(stage.score), *mean_and_interval(stage.gain, "+z.3f")]
            for stage in self.stages
        ]
        return Grid(header, rows)
