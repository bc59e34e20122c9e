"""The routes that describe a site and need no session."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Response
from openenv.core.env_server.types import EnvironmentMetadata, SchemaResponse
from pydantic import BaseModel, Field, TypeAdapter

from daywork.core.models import DayworkState
from daywork.server.http import json_reply
from daywork.server.sessions import SessionStore
from daywork.server.site import Site


class Health(BaseModel):
    status: str = "healthy"
    sessions: int = Field(description="In use on the whole server")
    max_sessions: int


class TaskInfo(BaseModel):
    id: str
    description: str
    difficulty: str
    max_steps: int
    target_score: float
    version: int
    drill: bool = Field(description="A fixed script solves it")
    levels: list[int] = Field(description="Empty unless it is a ladder task")
    level_configs: list[dict[str, Any]] = Field(description="The `config` of each level")
    default_level: int | None
    action_schema: dict[str, Any]
    config_schema: dict[str, Any]


class TaskList(BaseModel):
    tasks: list[TaskInfo]


def add_info_routes(app: FastAPI, site: Site, store: SessionStore) -> None:
    schemas = {
        "action": TypeAdapter(site.action_type).json_schema(),
        "observation": TypeAdapter(site.observation_type).json_schema(),
        "state": DayworkState.model_json_schema(),
    }
    action_schemas = {spec.name: spec.action_model.model_json_schema() for spec in site.specs}
    task_list = TaskList(
        tasks=[
            TaskInfo.model_validate(
                vars(task)
                | {
                    "id": task_id,
                    "levels": range(1, len(task.levels) + 1),
                    "level_configs": task.levels,
                    "action_schema": action_schemas[spec.name],
                    "config_schema": task.config.model_json_schema(),
                }
            )
            for task_id, (spec, task) in site.tasks.items()
        ]
    ).model_dump()
    about = EnvironmentMetadata(
        name=site.name, description=site.description, version=version("daywork")
    )

    @app.get("/health", tags=["About"])
    async def health() -> Health:
        """Whether the server is up, and how full it is."""
        store.expire()
        return Health(sessions=store.slots_used, max_sessions=store.settings.max_sessions)

    @app.get("/metadata", tags=["About"])
    async def metadata() -> EnvironmentMetadata:
        """The name, description and version."""
        return about

    @app.get("/schema", tags=["About"], responses={200: {"model": SchemaResponse}})
    async def schema() -> Response:
        """The JSON Schemas of action, observation and state."""
        return json_reply(schemas)

    @app.get("/tasks", tags=["About"], responses={200: {"model": TaskList}})
    async def tasks() -> Response:
        """The tasks, each with the schemas of its actions and its `config`."""
        return json_reply(task_list)
