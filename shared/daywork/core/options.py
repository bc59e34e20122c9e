"""The options of `reset`, and how they pick one problem."""

from typing import Annotated, Any, Final, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from daywork.core import splits
from daywork.core.errors import ProtocolError
from daywork.core.fields import AnyCase, Name
from daywork.core.limits import MAX_REPLAY_ACTIONS, MAX_SEED
from daywork.core.seeding import draw_seed
from daywork.core.spec import EnvSpec, Task
from daywork.core.task import TOP_LEVEL

DEFAULT_REWARD: Final = "score"


def _only_numbers(value: Any) -> Any:
    # Strict mode would also turn away NumPy's integers and a data frame's 7.0.
    if isinstance(value, bool | str):
        raise ValueError("must be an integer")
    return value


Count = Annotated[int, Field(ge=0, le=MAX_SEED), BeforeValidator(_only_numbers)]
Level = Annotated[int, Field(ge=1, le=TOP_LEVEL), BeforeValidator(_only_numbers)]


class ResetOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    task_id: Name | None = Field(default=None, description="A task of this environment")
    seed: Count | None = Field(default=None, description="Left out, one is drawn")
    split: Annotated[Literal["train", "validation", "test"], AnyCase] = "train"
    index: Count | None = Field(default=None, description="A row of the Task API")
    episode_id: str | None = Field(default=None, max_length=255, description="Echoed in `state`")
    view: Annotated[Literal["full", "text"], AnyCase] = "full"
    reward: Annotated[Literal["score", "dense"], AnyCase] = DEFAULT_REWARD
    level: Level | None = Field(default=None, description="On a ladder task, a preset of `config`")
    config: dict[str, Any] | None = Field(default=None, description="Size and difficulty")
    instance: dict[str, Any] | None = Field(default=None, description="Your own problem")
    replay: list[Any] | None = Field(
        default=None, max_length=MAX_REPLAY_ACTIONS, description="Actions to apply at once"
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, data: Any) -> Any:
        # Dataset rows carry every column, with null where a row has no value.
        if not isinstance(data, dict):
            return data
        known = cls.__pydantic_fields__
        return {key: value for key, value in data.items() if value is not None or key not in known}


def pick_problem(spec: EnvSpec, options: ResetOptions, turn: int = 0) -> tuple[Task, int]:
    """The task and seed to play. `turn` counts the session's earlier resets that named no task."""
    task_id, seed = options.task_id and options.task_id.strip().lower(), options.seed
    if options.index is not None:
        row = splits.row(spec, options.split, options.index)
        if task_id not in (None, row["task_id"]) or seed not in (None, row["seed"]):
            raise ProtocolError(
                f"index: row {options.index} is {row['task_id']} at seed {row['seed']}; "
                "give either index, or task_id and seed"
            )
        task_id, seed = row["task_id"], row["seed"]
    if options.instance is not None:
        if spec.instance_task is None:
            raise ProtocolError(f"instance: {spec.name} plays generated problems only")
        if options.level:
            raise ProtocolError("level: it shapes generated problems; leave it or instance out")
        if task_id not in (None, spec.instance_task):
            raise ProtocolError(f"task_id: an instance is played as {spec.instance_task}")
        task_id = spec.instance_task
    if seed is None:
        seed = draw_seed(turn, len(spec.default_tasks))
    if task_id is None:
        task_id = spec.default_tasks[seed % len(spec.default_tasks)]
    return spec.task(task_id), seed


def takes_a_turn(options: ResetOptions) -> bool:
    return options.task_id is None and options.index is None and options.instance is None
