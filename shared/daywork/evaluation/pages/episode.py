"""One episode to read: its explanation, then its chat or its actions."""

import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple

from daywork.core.explanation import shown
from daywork.evaluation.pages.markup import box, bullets, clipped, folded, text

_LONGEST_TEXT = 12_000
_SPEAKERS = {"system": "System prompt", "user": "Daywork", "tool": "Daywork"}


class Turn(NamedTuple):
    speaker: str
    words: str
    kind: str = "told"


def episode(record: dict[str, Any], room: int, player: str = "") -> str:
    """It takes about `room` characters at most."""
    grade = record.get("grade") or {}
    longest = min(_LONGEST_TEXT, room // 6)
    why = list(grade.get("explanation") or filter(None, [grade.get("summary")]))
    if record.get("gave_up"):
        why.insert(0, f"Ended early: {record['gave_up']}")
    sentences = [text("li", clipped(sentence, longest)) for sentence in why]
    chat = record.get("messages")
    turns = [
        box("div", [text("b", t.speaker), text("pre", clipped(t.words, longest))], t.kind)
        for t in (_chat(chat) if chat else _actions(record))
        if t.words
    ]
    rollout = f", rollout {record['rollout']}" if record["rollout"] else ""
    level = f"level {record['options']['level']}, " if record["options"].get("level") else ""
    steps = len(record["actions"])
    title = (
        f"{player and f'{player}: '}{shown(record['score'], 3)} on seed {record['seed']}{rollout}, "
        f"{level}{steps:,} step{'s' * (steps != 1)}, "
        f"{'passed' if record['passed'] else 'not passed'}"
    )
    parts = [
        box("ul", _within(sentences, room // 4, "li", "sentences"))
        if why
        else bullets(["The run stores no explanation."])
    ]
    if turns:
        visible = _within(turns, room * 3 // 4, "p", "messages")
        parts.append(folded("Chat" if chat else "Actions", visible, "chat"))
    return folded(title, parts, "episode")


def _within(parts: list[str], room: int, tag: str, what: str) -> list[str]:
    """The first and the last of `parts`, if not all fit."""
    if sum(map(len, parts)) <= room:
        return parts

    def fitting(some: Iterable[str]) -> int:
        return sum(size <= room // 2 for size in accumulate(map(len, some)))

    start, end = fitting(parts), len(parts) - fitting(reversed(parts))
    gap = text(tag, f"{end - start:,} {what} left out; episodes.jsonl has them.", "gap")
    return [*parts[:start], gap, *parts[end:]]


def _actions(record: dict[str, Any]) -> Iterator[Turn]:
    opening, *answers = record.get("texts") or [""]
    yield Turn("Daywork", opening)
    for step, (action, answer) in enumerate(zip_longest(record["actions"], answers), 1):
        yield Turn(f"Step {step}", _plain(action), "said")
        yield Turn("Daywork", _plain(answer))


def _chat(messages: list[dict[str, Any]]) -> Iterator[Turn]:
    for message in messages:
        content = _plain(message.get("content"))
        if message.get("role") != "assistant":
            yield Turn(_SPEAKERS.get(message.get("role", ""), "Message"), content)
            continue
        thought, words = _split_thought(content)
        # Some providers send one thought in two fields.
        for each in dict.fromkeys(map(str.strip, [*_reasoning(message), thought])):
            yield Turn("Reasoning", each, "thought")
        functions = [call.get("function", {}) for call in message.get("tool_calls") or []]
        calls = [f"{each.get('name')}({_plain(each.get('arguments'))})" for each in functions]
        yield Turn("Model", "\n".join([words.strip(), *calls]).strip() or "(no reply)", "said")


def _split_thought(content: str) -> tuple[str, str]:
    """A template may write the opening tag itself, and a reply cut off lacks the closing one."""
    thought, closed, words = content.partition("</think>")
    if closed or content.lstrip().startswith("<think>"):
        return thought.replace("<think>", "", 1), words
    return "", content


def _reasoning(message: dict[str, Any]) -> Iterator[str]:
    yield _plain(message.get("reasoning_content"))
    yield _plain(message.get("reasoning"))
    details = message.get("reasoning_details")
    if isinstance(details, list):
        # Encrypted parts have neither field.
        parts = (each.get("text") or each.get("summary") for each in details if type(each) is dict)
        yield "\n".join(map(_plain, filter(None, parts)))


def _plain(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
