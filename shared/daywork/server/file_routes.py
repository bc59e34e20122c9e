"""`/files` and `/plan`: a user's own files into an episode, and its plan out again."""

from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import BaseModel, Field

from daywork.core.episode import Episode
from daywork.core.errors import ProtocolError, validate
from daywork.core.limits import MAX_MESSAGE_BYTES
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec
from daywork.core.spec import EnvSpec
from daywork.files.planner import Planner
from daywork.files.saving import as_plan
from daywork.files.upload import Contents
from daywork.server import swagger
from daywork.server.http import hangup_of, json_reply, read_body
from daywork.server.parsing import parse_object
from daywork.server.site import Site
from daywork.server.uploaded_files import Files, read_files
from daywork.server.workers import Check, Kind, Workers

MOST_NOTES = 100
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
_EXAMPLE = {
    "files": [{"name": "tasks.csv", "content": "dGl0bGUKUGF5IHRoZSByZW50Cg=="}],
    "reading": {"local_date": "2027-03-01", "timezone": "Europe/London"},
}

# Separate from the sessions' threads, so that a file never delays a reset.
_workers = Workers()


class Opened(BaseModel):
    env: str
    options: dict[str, Any] = Field(description="For `reset`")
    actions: list[dict[str, Any]] = Field(description="They carry out the plan")
    notes: list[str] = Field(description="What was assumed or not used")


def add_files_route(app: FastAPI) -> None:
    body = {"required": True, "content": {"application/json": {"example": _EXAMPLE}}}

    @app.post(
        "/files",
        tags=["Your own files"],
        response_model=Opened,
        responses=swagger.FAULTS_OR_FULL,
        openapi_extra={"requestBody": body},
    )
    async def files(request: Request) -> Response:
        """Reads what `daywork solve` takes, and keeps nothing.

        Each of `files`, and `plan` if there is one, has a `name` and its `content` in base64.
        `reading` has the user's `local_date` and `timezone`, and may have `env`, `today`,
        `date_order`, `working_days` (0 is Monday), `default_duration`, `start` and `weeks`.
        """
        text, hangup = await read_body(request, MAX_MESSAGE_BYTES), hangup_of(request)
        found = await _workers.run(partial(_read, text), Kind.PARSE, hangup, len(text))
        if found.fault:
            # An unused column often explains the fault.
            raise ProtocolError("\n".join([found.fault, *_first(found.notes)]))
        return await _workers.run(partial(_rehearse, found), Kind.NEW, hangup, len(text))


def add_plan_route(app: FastAPI, site: Site, spec: EnvSpec) -> None:
    @app.post(
        "/plan",
        tags=["Your own files"],
        responses=swagger.FAULTS_OR_FULL,
        openapi_extra={"requestBody": swagger.reset_body(app, site)["requestBody"]},
    )
    async def plan(request: Request, format: Literal["csv", "xlsx", "json"] = "csv") -> Response:
        """The plan that `replay` makes of an `instance`, as `daywork solve` saves it."""
        text = await read_body(request, MAX_MESSAGE_BYTES)
        work = partial(_saved_plan, spec, text, format)
        content = await _workers.run(work, Kind.NEW, hangup_of(request), len(text))
        headers = {"Content-Disposition": f'attachment; filename="plan.{format}"'}
        return Response(content, media_type=_MEDIA_TYPES[format], headers=headers)


def _read(text: str, check: Check) -> Contents:
    return read_files(validate(Files, parse_object(text)), check)


def _rehearse(found: Contents, check: Check) -> Response:
    """A plan can say what no episode allows, such as two people on a shift for one."""
    spec = get_spec(found.env)
    options = {"task_id": spec.instance_task, "seed": 0, "instance": found.instance}
    episode = Episode(spec, validate(ResetOptions, options))
    actions, left_out = [], []
    for action, words in found.moves:
        check()
        if episode.done:
            left_out.append(f"left out of the plan, since the episode is over by then: {words}")
            continue
        episode.play(validate(spec.action_model, action))
        if episode.error:
            left_out.append(f"left out of the plan: {words} ({episode.error})")
        else:
            actions.append(action)
    notes = _first(left_out) + _first(found.notes)
    return json_reply({"env": spec.name, "options": options, "actions": actions, "notes": notes})


def _first(notes: list[str]) -> list[str]:
    more = len(notes) - MOST_NOTES
    return notes[:MOST_NOTES] + [f"… and {more} more"] * (more > 0)


def _saved_plan(spec: EnvSpec, text: str, format: str, check: Check) -> bytes:
    options = validate(ResetOptions, parse_object(text))
    if options.instance is None:
        raise ProtocolError("instance: only a problem of your own has a plan to save")
    options.view = "full"
    episode = Episode(spec, options, before_replayed=check)
    assert spec.planner and spec.instance
    planner: Planner[Any] = resolve_name(spec.planner)()
    instance: BaseModel = validate(resolve_name(spec.instance), options.instance)
    return as_plan(planner.played(instance, episode.game), f".{format}")
