"""The settings of `daywork train`. Each field is a flag."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from daywork.core.task import TOP_LEVEL
from daywork.evaluation.plan import AUTO, Plan, make_plan
from daywork.training import limits

Count = Annotated[int, Field(ge=1)]
Level = Annotated[int, Field(ge=1, le=TOP_LEVEL)]
Rate = Annotated[float, Field(gt=0, le=1)]

# A run may go on with other values of these: none changes what a finished step was meant to be.
MAY_CHANGE = {
    "steps",
    "patience",
    "save_every",
    "url",
    "micro_batch",
    "eval_level",
    "eval_split",
    "eval_episodes",
    "eval_temperature",
}


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str = Field(description="a model on the Hugging Face Hub, or its folder")
    env: str | None = Field(default=None, description="only this environment")
    task: str | None = Field(default=None, description="only this task")
    level: int | Literal["auto"] | None = Field(
        default=None,
        description=f"1 to {TOP_LEVEL}, or auto to follow the model; with no --task, it selects "
        "the ladder tasks",
    )
    config: dict[str, Any] | None = Field(default=None, description="the task's size, as JSON")
    url: str | None = Field(default=None, description="play on this server, not in process")
    reward: Literal["score", "dense"] = Field(
        default="score", description="the final score, or the sum of dense rewards"
    )

    warm_episodes: int = Field(
        default=0, ge=0, description="warm start on this many oracle episodes of each task"
    )
    warm_data: Path | None = Field(default=None, description="warm start on this exported file")
    warm_epochs: Count = Field(default=1, description="passes over the warm start's chats")
    warm_batch: Count = Field(default=4, description="chats in a step of the warm start")
    warm_learning_rate: Rate = Field(default=2e-4, description="of the warm start")

    steps: Count = Field(default=100, description="GRPO steps")
    groups: Count = Field(default=2, description="problems in a step")
    rollouts: int = Field(default=8, ge=2, description="plays of each problem")
    learning_rate: Rate = Field(default=2e-5, description="of GRPO")
    temperature: float = Field(default=1.0, gt=0, le=2, description="of GRPO's rollouts")
    reply_tokens: Count = Field(
        default=limits.DEFAULT_REPLY_TOKENS, description="most tokens in one reply"
    )
    episode_tokens: Count | None = Field(
        default=None,
        description="most tokens in an episode's replies and results (default: the task's)",
    )
    patience: Count = Field(default=10, description="stop after this many steps with no spread")
    save_every: Count = Field(default=10, description="steps between checkpoints")
    seed: int = Field(default=0, ge=0, lt=2**32, description="of the weights and the sampling")

    eval_split: Literal["validation", "test"] = Field(default="test", description="held-out split")
    eval_level: Level | None = Field(
        default=None, description="held-out level (default: --level, or the one that auto reached)"
    )
    eval_episodes: Count = Field(default=100, description="held-out seeds of each task")
    eval_temperature: float = Field(default=0.0, ge=0, le=2, description="0 decodes greedily")

    lora_rank: Count = Field(default=16, description="rank of the LoRA adapter")
    lora_modules: str | None = Field(
        default=None, description="adapt only these, such as q_proj,v_proj (default: all linear)"
    )
    muon: bool = Field(default=False, description="optimise both stages with Muon, not AdamW")
    micro_batch: Count = Field(default=1, description="episodes in one backward pass")
    load_in_4bit: bool = Field(default=False, description="quantise the model with bitsandbytes")
    unsloth: bool = Field(default=False, description="load the model with Unsloth")

    @field_validator("level", mode="before")
    @classmethod
    def _on_the_ladder(cls, level: Any) -> Any:
        if level not in (None, AUTO) and str(level) not in map(str, range(1, TOP_LEVEL + 1)):
            raise ValueError(f"must be 1 to {TOP_LEVEL}, or {AUTO}")
        return level

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.warm_episodes and self.warm_data:
            raise ValueError("give --warm-episodes or --warm-data, not both")
        if self.unsloth and self.lora_modules:
            raise ValueError("give --unsloth or --lora-modules, not both")
        if self.episode_tokens and self.reply_tokens > self.episode_tokens:
            raise ValueError("--reply-tokens must be at most --episode-tokens")
        for batch in (self.step_rollouts, self.warm_batch):
            if batch % min(batch, self.micro_batch):
                raise ValueError(f"--micro-batch must divide a step's {batch} episodes")
        return self

    @property
    def step_rollouts(self) -> int:
        return self.groups * self.rollouts

    @property
    def warms_up(self) -> bool:
        return bool(self.warm_episodes or self.warm_data)

    @property
    def highest_level(self) -> int | None:
        return TOP_LEVEL if self.level == "auto" else self.level

    def at_level(self, level: int | None) -> "Settings":
        """The same settings, if `level` is None."""
        return Settings(**self.model_dump() | {"level": level}) if level else self

    @cached_property
    def token_limit(self) -> int:
        return self.episode_tokens or limits.episode_tokens(
            self.env,
            self.task,
            level=self.highest_level,
            config=self.config,
            reply_tokens=self.reply_tokens,
        )

    def plan(self, split: str, episodes: int) -> Plan:
        options = {"level": self.level, "config": self.config}
        return make_plan(self.env, self.task, split=split, episodes=episodes, options=options)
