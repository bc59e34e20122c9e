"""OpenEnv's Task API, under an environment's mount."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, TypeVar

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict

from daywork.core import splits
from daywork.core.errors import validate
from daywork.core.spec import EnvSpec
from daywork.server.http import read_body
from daywork.server.parsing import parse_object
from daywork.server.swagger import FAULTS

ModelT = TypeVar("ModelT", bound=BaseModel)

_ROWS_AT_A_TIME = 500


# OpenEnv 0.3.0 has no Task API, so its request types cannot be imported.
class SplitRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    split: str


class RowRequest(SplitRequest):
    index: int


class RangeRequest(SplitRequest):
    start: int | None = None
    stop: int | None = None


class TaskRow(BaseModel):
    index: int
    split: str
    task_id: str
    seed: int


class TaskRows(BaseModel):
    env_name: str
    tasks: list[TaskRow]


def add_task_api(app: FastAPI, spec: EnvSpec) -> None:
    def stream(split: str, indices: range) -> Response:
        # A whole split is tens of megabytes; other sessions are served between its pieces.
        async def pieces() -> AsyncIterator[bytes]:
            yield b'{"env_name":%s,"tasks":[' % orjson.dumps(spec.name)
            for start in range(0, len(indices), _ROWS_AT_A_TIME):
                rows = [splits.row(spec, split, i) for i in indices[start:][:_ROWS_AT_A_TIME]]
                yield (b"," if start else b"") + orjson.dumps(rows)[1:-1]
                await asyncio.sleep(0)
            yield b"]}"

        return StreamingResponse(pieces(), media_type="application/json")

    @app.get("/splits", tags=["Task API"])
    async def list_splits() -> list[dict[str, str]]:
        """The splits, each with problems of its own."""
        return [{"name": split, "type": split} for split in splits.SEEDS_IN_SPLIT]

    @app.post("/num_tasks", **_route_docs(SplitRequest))
    async def num_tasks(request: Request) -> dict[str, int]:
        """How many rows a split has."""
        return {"num_tasks": splits.row_count(spec, (await _read(request, SplitRequest)).split)}

    @app.post("/task", **_route_docs(RowRequest, index=0))
    async def get_task(request: Request) -> dict[str, TaskRow]:
        """One row, which `/reset` takes as its options."""
        asked = await _read(request, RowRequest)
        return {"task": TaskRow(**splits.row(spec, asked.split, asked.index))}

    @app.post("/task_range", response_model=TaskRows, **_route_docs(RangeRequest, start=0, stop=5))
    async def get_task_range(request: Request) -> Response:
        """The rows from `start` up to `stop`, as in a Python slice."""
        asked = await _read(request, RangeRequest)
        return stream(asked.split, splits.row_indices(spec, asked.split, asked.start, asked.stop))

    @app.post("/tasks", response_model=TaskRows, **_route_docs(SplitRequest))
    async def list_tasks(request: Request) -> Response:
        """Every row of a split."""
        asked = await _read(request, SplitRequest)
        return stream(asked.split, splits.row_indices(spec, asked.split, None, None))


async def _read(request: Request, model: type[ModelT]) -> ModelT:
    # FastAPI's own body parsing has no size limit.
    return validate(model, parse_object(await read_body(request)))


def _route_docs(model: type[BaseModel], **example: int) -> dict[str, Any]:
    content = {"schema": model.model_json_schema(), "example": {"split": "test", **example}}
    body = {"required": True, "content": {"application/json": content}}
    return {"tags": ["Task API"], "responses": FAULTS, "openapi_extra": {"requestBody": body}}
