"""Bases of every environment's action and observation."""

from dataclasses import dataclass
from typing import Any, ClassVar

from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, Field


@dataclass(frozen=True)
class Verb:
    """One kind of action. It becomes a tool, with these fields as its parameters."""

    description: str
    # An action that leaves one of these null is refused.
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    # If set, the tool takes one list of this name, and each item is played as an action.
    many: str = ""


class DayworkAction(Action):
    verb_field: ClassVar[str] = "action_type"
    verbs: ClassVar[dict[str, Verb]]

    def as_json(self) -> dict[str, Any]:
        """The shortest JSON data that means this action."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Grade(BaseModel):
    task_id: str
    score: float
    breakdown: dict[str, float]
    passed: bool
    truncated: bool = Field(description="The episode ran out of steps or time")
    summary: str
    explanation: list[str] = Field(
        default_factory=list, description="Sentences that account for the score, once it is final"
    )
    mistakes: dict[str, int] = Field(default_factory=dict, description="How many of each kind")
    marks: dict[str, list[int]] = Field(
        default_factory=dict, description="For an id or title, its sentences in `explanation`"
    )


class DayworkObservation(Observation):
    """A subclass gives each of its fields a default, since the text view leaves them out."""

    task_id: str
    seed: int
    step_count: int
    max_steps: int
    reward: float | None = Field(default=None, description="This step's reward; null at reset")
    reward_components: dict[str, float] = Field(description="Named parts that sum to `reward`")
    score: float = Field(description="The grade in [0, 1] for what has been done so far")
    message: str = Field(description="What happened; at reset, the goal and the rules")
    error: str | None = Field(description="Why the action was refused")
    grade: Grade | None = Field(description="Set when the episode is done")
    text: str = Field(description="In the text view, all that a model needs")

    def model_dump(self, **options: Any) -> dict[str, Any]:
        # The text view has no typed fields, and their defaults would read as facts.
        return super().model_dump(**{"exclude_unset": bool(self.text), **options})

    def model_dump_json(self, **options: Any) -> str:
        return super().model_dump_json(**{"exclude_unset": bool(self.text), **options})


class DayworkState(State):
    observation: dict[str, Any] | None = Field(default=None, description="Null before a reset")
