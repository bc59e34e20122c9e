"""The chats of the warm start."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from daywork.agents.lookup import OracleAgent
from daywork.core.errors import ProtocolError
from daywork.evaluation.evaluate import evaluate
from daywork.evaluation.plan import AUTO, digest
from daywork.evaluation.runs import read_episodes
from daywork.tools.schemas import chat_tools
from daywork.training.adapter import environment_factory, tool_methods
from daywork.training.export import chats
from daywork.training.settings import Settings


def from_oracle(settings: Settings, folder: Path) -> list[dict[str, Any]]:
    plan = settings.at_level(1 if settings.level == AUTO else None).plan(
        "train", settings.warm_episodes
    )
    # A warm start that was cut short may have left episodes of other versions of the tasks.
    folder /= f"oracle-{digest(plan.tasks)[:6]}"
    summary = evaluate(OracleAgent(), plan, folder, resume=True)
    if summary.errors:
        raise ProtocolError(f"warm-episodes: {next(iter(summary.errors))}")
    # Workers finish in any order, and training should not depend on it.
    records = sorted(read_episodes(folder), key=lambda r: (r["seed"], r["env"], r["task_id"]))
    return [_for_trl(chat) for chat in chats(records, Counter(), min_score=0)]


def from_file(path: Path) -> list[dict[str, Any]]:
    found = []
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                chat = json.loads(line)
                roles = [message["role"] for message in chat["messages"]]
            except (ValueError, KeyError, TypeError):
                roles = []
            if "assistant" not in roles:
                raise ProtocolError(
                    f"{path}, line {number}: not a chat; `daywork export` writes such files"
                )
            if chat.get("split", "train") != "train":
                raise ProtocolError(
                    f"{path}, line {number}: it is from the held-out split {chat['split']}; "
                    "export a run of `daywork eval --split train`"
                )
            found.append(_for_trl(chat))
    if not found:
        raise ProtocolError(f"{path} has no chats")
    return found


def with_grpo_tools(found: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """TRL writes a task's tools its own way, and the model should meet them so from the start."""
    from transformers.utils import get_json_schema

    rewritten = {}
    with environment_factory() as factories:
        for rollout in (build() for build in factories.values()):
            exported = json.dumps(chat_tools(rollout.spec.action_model, rollout.verbs))
            rewritten[exported] = json.dumps(list(map(get_json_schema, tool_methods(rollout))))
    return [chat | {"tools": rewritten.get(chat["tools"], chat["tools"])} for chat in found]


def _for_trl(chat: dict[str, Any]) -> dict[str, Any]:
    return {"messages": chat["messages"], "tools": json.dumps(chat.get("tools") or [])}
