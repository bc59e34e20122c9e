"""Reads a run: a folder with `episodes.jsonl`, one episode a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from daywork.agents.bill import Bill
from daywork.core.errors import ProtocolError, validate
from daywork.core.models import Grade
from daywork.core.task import TOP_LEVEL

EPISODES_FILE = "episodes.jsonl"
# Runs that name no reward date from when this was the default.
UNNAMED_REWARD = "dense"


class _Options(BaseModel):
    level: int | None = Field(default=None, strict=True, ge=1, le=TOP_LEVEL)


class _Record(BaseModel):
    """What readers of a line rely on."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    format: Literal[1, 2]
    daywork: str | None = None
    env: str
    task_id: str
    version: int
    split: str
    seed: int
    options: dict[str, Any]
    rollout: int
    agent: str
    actions: list[Any]
    rewards: list[float]
    score: float | None = Field(ge=0, le=1)
    passed: bool | None
    error: str | None
    gave_up: str | None = None
    grade: Grade | None = None
    refusals: int = 0
    texts: list[str] = []
    served_model: str | None = None
    requests: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    unusable_replies: int = 0


class Job(NamedTuple):
    """Names one episode of a run."""

    env: str
    task_id: str
    seed: int
    rollout: int

    @property
    def task(self) -> str:
        return f"{self.env}/{self.task_id}"

    def __str__(self) -> str:
        return f"{self.task} seed {self.seed} rollout {self.rollout}"


class Outcome(NamedTuple):
    """The fields that statistics need. A whole record can be megabytes, so none is kept."""

    job: Job
    score: float | None
    passed: bool
    steps: int
    error: str | None
    gave_up: str | None
    prompt_tokens: int
    completion_tokens: int
    unusable_replies: int
    requests: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    cost: float | None = None
    served_model: str | None = None
    refusals: int = 0
    level: int | None = None

    @property
    def bill(self) -> Bill:
        return Bill.of(self._asdict())


def outcome_of(record: dict[str, Any]) -> Outcome:
    return Outcome(
        Job(record["env"], record["task_id"], record["seed"], record["rollout"]),
        record["score"],
        bool(record["passed"]),
        len(record["actions"]),
        record["error"],
        record.get("gave_up"),
        record.get("prompt_tokens", 0),
        record.get("completion_tokens", 0),
        record.get("unusable_replies", 0),
        record.get("requests", 0),
        record.get("cached_tokens", 0),
        record.get("reasoning_tokens", 0),
        record.get("cost"),
        record.get("served_model"),
        record.get("refusals", 0),
        record["options"].get("level"),
    )


def encode(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def read_episodes(folder: Path) -> Iterator[dict[str, Any]]:
    """Each record in turn, lost episodes included: those have an `error` and a null `score`.

    `folder` may also be the file itself. A last line that a kill cut short is left out; any
    other faulty line is a `ProtocolError` that gives its number.
    """
    path = folder if folder.is_file() else folder / EPISODES_FILE
    if not path.is_file():
        raise ProtocolError(f"{folder} is not a run: there is no {path}")
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                if not line.endswith(b"\n"):
                    return
                raise ProtocolError(f"{path}, line {number}: not JSON: {error}") from None
            try:
                validate(_Record, record, "episode")
                validate(_Options, record["options"], "options")
            except ProtocolError as fault:
                raise ProtocolError(f"{path}, line {number}: {fault}") from None
            record["options"].setdefault("reward", UNNAMED_REWARD)
            yield record
