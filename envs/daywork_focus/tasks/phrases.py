"""Reads the wording of messages from wording/train.toml and wording/test.toml.

A pattern is one line: `channel sender | text to answer | text to defer`. `{this}` is the person,
task or time that the text is about. A line with one text also names an `{other}`, and which of the
two the policy covers decides it, so the text must make sense both ways round. A postscript is
`text for a chat || text for a call or mail`.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import cast

from daywork_focus.world.scenario import Channel


@dataclass(frozen=True, slots=True)
class Pattern:
    texts: tuple[str, ...]
    channel: Channel = "chat"
    sender: str = ""


@dataclass(frozen=True, slots=True)
class Wording:
    words: dict[str, list[str]]
    patterns: dict[str, list[Pattern]]


@cache
def wording(held_out: bool) -> Wording:
    file = files("daywork_focus.tasks") / "wording" / f"{'test' if held_out else 'train'}.toml"
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    return Wording(
        {slot: words.split(", ") for slot, words in data["words"].items()},
        {topic: [*map(_pattern, lines.splitlines())] for topic, lines in data["patterns"].items()},
    )


def _pattern(line: str) -> Pattern:
    head, *texts = line.split(" | ")
    if not texts:
        return Pattern(tuple(line.split(" || ")))
    channel, sender = head.split(" ", 1)
    return Pattern(tuple(texts), cast(Channel, channel), sender)
