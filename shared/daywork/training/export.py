"""Episodes as chats that TRL trains on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from daywork.core.errors import ProtocolError, validate
from daywork.core.registry import env_names, get_spec
from daywork.evaluation.releases import release_needed
from daywork.evaluation.runs import outcome_of
from daywork.tools.chats import chat_of
from daywork.tools.schemas import chat_tools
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
        env = record["env"]
        release = release_needed(outcome_of(record).job.task, record["version"])
        if record["score"] is None:
            counts["lost"] += 1
        elif not _good_enough(record, min_score, changed=release is not None):
            counts["below the score"] += 1
        elif not record["actions"]:
            counts["with no action"] += 1
        elif release and "messages" not in record:
            counts[f"with no stored messages and a changed task (export them with {release})"] += 1
        else:
            try:
                messages = _as_recorded(record) if verbatim or release else _played_again(record)
            except ProtocolError as fault:
                raise ProtocolError(f"{outcome_of(record).job}: {fault}") from None
            counts["kept"] += 1
            yield {
                "messages": messages,
                "tools": chat_tools(get_spec(env).action_model) if env in env_names() else [],
                "score": float(record["score"]),
                **{name: record[name] for name in _LABELS},
            }


def _good_enough(record: dict[str, Any], min_score: float | None, changed: bool) -> bool:
    if min_score is not None:
        return bool(record["score"] >= min_score)
    if changed:
        return bool(record["passed"])
    return bool(record["score"] >= get_spec(record["env"]).task(record["task_id"]).target_score)


def _played_again(record: dict[str, Any]) -> list[dict[str, Any]]:
    """Most agents never saw the text view, so it is produced now."""
    spec = get_spec(record["env"])
    problem = {name: record[name] for name in ("task_id", "split", "seed")}
    session = ToolSession(spec.name, **record["options"] | problem)
    actions = [validate(spec.action_model, given, "action") for given in record["actions"]]
    texts = [session.opening, *(session.recording.step(action).text for action in actions)]
    if session.score != record["score"]:
        raise ProtocolError(
            f"it scored {record['score']}, and now scores {session.score}; run `daywork eval` again"
        )
    messages = chat_of(actions, texts, grouped=record["agent"] == "oracle")
    return messages + [CLOSING] * session.done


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
