"""The settings of the briefs, and the levels of `brief_live`."""

from typing import Any, Literal

from pydantic import Field

from daywork_task_manager.tasks.config import PlanConfig


class BriefConfig(PlanConfig):
    tasks: int = Field(default=8, ge=2, le=120, description="How many tasks there are")


class LiveConfig(PlanConfig):
    tasks: int = Field(
        default=12, ge=2, le=120, description="How many tasks there are, later ones included"
    )
    rounds: int = Field(
        default=2, ge=1, le=10, description="Rounds of work; more are added past 12 tasks a round"
    )
    updates: int = Field(
        default=2, ge=0, le=3, description="Times that news comes within each round but the last"
    )
    changes: int = Field(
        default=2, ge=0, le=12, description="Changes of date tried in each batch of messages"
    )
    events: int = Field(default=2, ge=0, le=12, description="Events that deadlines can hang on")
    naming: Literal["quoted", "unquoted", "described"] = Field(
        default="quoted", description="How messages refer to a task"
    )
    plain: bool = Field(default=False, description="Only bare requests, with ISO dates")
    bulk: bool = Field(default=False, description="One message may move many deadlines")
    withdrawals: bool = Field(default=False, description="Messages may be taken back")
    conditions: bool = Field(
        default=False, description="Changes may hang on an answer or a date, and events on events"
    )
    priced: int = Field(
        default=0,
        ge=0,
        le=120,
        description="The most tasks in a last round that has rate cards, start dates and projects",
    )
    late_fee: int = Field(default=0, ge=0, le=1000, description="Added for each late task")
    margin: int = Field(
        default=0,
        ge=0,
        le=1000,
        description="The cost above the reference that halves the score; 0 scores against random",
    )
    strictness: int = Field(
        default=1, ge=1, le=20, description="The power to which the share of right facts is raised"
    )


def as_one_round(config: BriefConfig) -> LiveConfig:
    """`brief` is written like the opening of a `brief_live`."""
    count = config.tasks
    events, changes = min(12, 1 + count // 6), min(12, 1 + count // 4)
    return LiveConfig(**config.model_dump(), rounds=1, events=events, changes=changes)


_ADDED_BY_LEVEL: tuple[dict[str, Any], ...] = (
    {"tasks": 2, "rounds": 1, "changes": 0, "events": 0, "dependencies": 0, "plain": True}
    | {"margin": 2},
    {"tasks": 5, "changes": 1, "dependencies": 0.4, "plain": False, "margin": 15},
    {"tasks": 12, "rounds": 2, "changes": 2, "events": 2},
    {"tasks": 18, "changes": 3, "events": 3, "naming": "unquoted"},
    {"tasks": 22, "changes": 4, "events": 4, "bulk": True, "margin": 12, "strictness": 2},
    {"tasks": 27, "changes": 5, "withdrawals": True, "late_fee": 10, "strictness": 4},
    {"tasks": 36, "priced": 20, "changes": 6, "events": 6, "naming": "described", "margin": 10},
    {"tasks": 54, "priced": 36, "changes": 8, "conditions": True, "tightness": 0.6}
    | {"updates": 3, "strictness": 8},
    {"tasks": 82, "priced": 60, "changes": 10, "events": 8, "margin": 8, "strictness": 14},
    {"tasks": 120, "priced": 96, "changes": 12, "events": 10, "margin": 6, "strictness": 20},
)
LIVE_LEVELS = tuple(
    {name: value for added in _ADDED_BY_LEVEL[:level] for name, value in added.items()}
    for level in range(1, len(_ADDED_BY_LEVEL) + 1)
)
