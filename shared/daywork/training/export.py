"""Episodes as chats that TRL trains on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.core.registry import get_spec
from daywork.evaluation.runs import outcome_of
from daywork.tools.schemas import call_from_action, chat_tools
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
        spec = get_spec(record["env"])
        lowest = spec.task(record["task_id"]).target_score if min_score is None else min_score
        if record["score"] is None:
            counts["lost"] += 1
        elif record["score"] < lowest:
            counts["below the score"] += 1
        elif not record["actions"]:
            counts["with no action"] += 1
        else:
            try:
                messages = _as_recorded(record) if verbatim else _played_again(record)
            except ProtocolError as fault:
                raise ProtocolError(f"{outcome_of(record).job}: {fault}") from None
            counts["kept"] += 1
            yield {
                "messages": messages,
                "tools": chat_tools(spec.action_model),
                "score": float(record["score"]),
                **{name: record[name] for name in _LABELS},
            }


def _played_again(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Most agents never saw the text view, so it is produced now."""
    spec = get_spec(record["env"])
    problem = {name: record[name] for name in ("task_id", "split", "seed")}
    session = ToolSession(spec.name, **record["options"] | problem)
    for given in record["actions"]:
        name, arguments = call_from_action(validate(spec.action_model, given, "action"))
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        session.reply({"role": "assistant", "content": "", "tool_calls": [call]})
    version = spec.task(record["task_id"]).version
    if (version, session.score) != (record["version"], record["score"]):
        raise ProtocolError(
            f"it scored {record['score']} on version {record['version']} of the task, and scores "
            f"{session.score} on version {version}; run `daywork eval` again"
        )
    return session.messages + [CLOSING] * session.done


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
