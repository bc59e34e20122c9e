"""Episodes as chats that TRL trains on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.core.models import DayworkAction
from daywork.core.registry import env_names, get_spec
from daywork.evaluation.releases import release_needed
from daywork.evaluation.runs import outcome_of
from daywork.tools.chats import chat_of
from daywork.tools.schemas import chat_tools, fields_of
from daywork.tools.session import ToolSession

# TRL has no done signal: a rollout ends when the model replies without a call.
CLOSING = {"role": "assistant", "content": "Done."}
_LABELS = ("env", "task_id", "split", "seed", "agent")


def chats(
    records: Iterable[dict[str, Any]],
    counts: Counter[str],
    min_score: float | None = None,
    verbatim: bool = False,
) -> Iterator[dict[str, Any]]:
    """A row for each episode that is good enough. `counts` learns what became of each."""
    for record in records:
        release = release_needed(
            outcome_of(record).job.task, record["version"], record.get("daywork")
        )
        if record["score"] is None:
            counts["lost"] += 1
        elif not _good_enough(record, min_score, changed=release is not None):
            counts["below the score"] += 1
        elif not record["actions"]:
            counts["with no action"] += 1
        elif release and "messages" not in record and not _fits_the_tools(record):
            counts[f"with no stored messages and a changed task (export them with {release})"] += 1
        else:
            own_words = verbatim or bool(release and not _fits_the_tools(record))
            try:
                if own_words:
                    messages = _as_recorded(record)
                else:
                    messages = _from_texts(record) if release else _played_again(record)
            except ProtocolError as fault:
                raise ProtocolError(f"{outcome_of(record).job}: {fault}") from None
            counts["kept"] += 1
            yield {
                "messages": messages,
                "tools": _tools_offered(record) if own_words else _tools_of_task(record),
                "score": float(record["score"]),
                **{name: record[name] for name in _LABELS},
            }


def _good_enough(record: dict[str, Any], min_score: float | None, changed: bool) -> bool:
    if min_score is not None:
        return bool(record["score"] >= min_score)
    if changed:
        return bool(record["passed"])
    return bool(record["score"] >= get_spec(record["env"]).task(record["task_id"]).target_score)


def _fits_the_tools(record: dict[str, Any]) -> bool:
    """Whether the stored texts and actions make a chat with the installed tools."""
    if (
        len(record.get("texts", ())) != len(record["actions"]) + 1
        or record["env"] not in env_names()
    ):
        return False
    try:
        _actions(record)
    except ProtocolError:
        return False
    return True


def _actions(record: dict[str, Any]) -> list[DayworkAction]:
    model = get_spec(record["env"]).action_model
    return [validate(model, given, "action") for given in record["actions"]]


def _from_texts(record: dict[str, Any]) -> list[dict[str, Any]]:
    messages = chat_of(_actions(record), record["texts"], grouped=record["agent"] == "oracle")
    return messages + [CLOSING] * (not record.get("gave_up"))


def _tools_of_task(record: dict[str, Any]) -> list[dict[str, Any]]:
    spec = get_spec(record["env"])
    return chat_tools(spec.action_model, spec.task(record["task_id"]).verbs)


def _tools_offered(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Format 1 stored none. Its tools took one action's fields, and no lists."""
    if "tools" in record or record["env"] not in env_names():
        return list(record.get("tools", ()))
    model = get_spec(record["env"]).action_model
    tools = _tools_of_task(record)
    for tool in tools:
        tool["function"]["parameters"] = fields_of(model)[tool["function"]["name"]]
    return tools


def _played_again(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Most agents never saw the text view, so it is produced now."""
    spec = get_spec(record["env"])
    problem = {name: record[name] for name in ("task_id", "split", "seed")}
    session = ToolSession(spec.name, **record["options"] | problem)
    for action in _actions(record):
        session.recording.step(action)
    if session.score != record["score"]:
        raise ProtocolError(
            f"it scored {record['score']}, and now scores {session.score}; run `daywork eval` again"
        )
    return _from_texts(record | {"texts": session.recording.texts})


def _as_recorded(record: dict[str, Any]) -> list[dict[str, Any]]:
    if "messages" not in record:
        raise ProtocolError(f"verbatim: {record['agent']} is no model, so it left no messages")
    messages: list[dict[str, Any]] = record["messages"]
    for message in messages:
        for call in message.get("tool_calls", ()):
            # The OpenAI API carries arguments as JSON text; chat templates want the object.
            if isinstance(text := call["function"]["arguments"], str):
                call["function"]["arguments"] = json.loads(text or "{}")
    return messages
