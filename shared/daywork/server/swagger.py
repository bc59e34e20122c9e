"""Types and examples for the episode routes, which read and write raw JSON for speed."""

from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, Field, TypeAdapter, create_model

from daywork.core.options import ResetOptions
from daywork.server.site import Site

_REF = "#/components/schemas/{model}"


class Fault(BaseModel):
    detail: str = Field(description="What was wrong, and what is allowed")
    code: str


FAULTS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Fault, "description": "The request was turned down; nothing changed"}
}
FAULTS_OR_FULL = FAULTS | {503: {"model": Fault, "description": "The server is full or stopping"}}

SESSION_PARAMETER = {
    "parameters": [
        {
            "name": "session_id",
            "in": "query",
            "schema": {"type": "string"},
            "description": "From /reset. On this page, leave it empty for this tab's last reset, "
            "whose session the next reset closes.",
        }
    ]
}

_LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
MCP_BODY = {
    "requestBody": {
        "content": {"application/json": {"schema": {"type": "object"}, "example": _LIST_TOOLS}}
    },
    **SESSION_PARAMETER,
}


def result_models(site: Site) -> tuple[type[BaseModel], type[BaseModel], type[BaseModel]]:
    """What `/reset`, `/step` and `/state` return."""
    observation = site.observation_type
    step = create_model("StepResult", observation=observation, reward=float | None, done=bool)
    reset = create_model("ResetResult", __base__=step, session_id=str)
    state = create_model("State", episode_id=str | None, step_count=int, observation=observation)
    return reset, step, state


def reset_body(app: FastAPI, site: Site) -> dict[str, Any]:
    # The default task comes first, since the first example of `/step` fits it.
    spec = site.specs[0]
    default = next(i for i, task in site.tasks.items() if task[1].id == spec.default_tasks[0])
    examples = {i: {"value": {"task_id": i, "seed": 42}} for i in (default, *site.tasks)}
    examples["text view"] = {"value": {"task_id": default, "seed": 42, "view": "text"}}
    return _body(app, ResetOptions, examples, required=False)


def step_body(app: FastAPI, site: Site) -> dict[str, Any]:
    examples: dict[str, Any] = {}
    for spec in site.specs:
        for action in spec.action_model.model_json_schema().get("examples", [spec.idle_action]):
            label = action[spec.action_model.verb_field]
            if not site.mount:
                label += f" (after a reset of a {spec.name} task)"
            examples.setdefault(label, {"value": {"action": dict(action)}})
    wrapped = create_model("StepRequest", action=site.action_type)
    return _body(app, wrapped | site.action_type, examples, required=True)


def _body(app: FastAPI, kind: Any, examples: dict[str, Any], required: bool) -> dict[str, Any]:
    schema = TypeAdapter(kind).json_schema(ref_template=_REF)
    definitions, generate = schema.pop("$defs", {}), app.openapi

    def with_definitions() -> dict[str, Any]:
        document = generate()
        document["components"]["schemas"].update(definitions)
        return document

    app.openapi = with_definitions  # type: ignore[method-assign]
    content = {"application/json": {"schema": schema, "examples": examples}}
    return {"requestBody": {"required": required, "content": content}, **SESSION_PARAMETER}
