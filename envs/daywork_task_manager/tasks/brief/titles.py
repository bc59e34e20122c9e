"""A brief's task is known by its subject, a topic and a kind of paper, however it is titled."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import pairwise, product
from random import Random

from daywork_task_manager.tasks.brief.phrases import phrases
from daywork_task_manager.world.rules import title_key

# Looking for slips of spelling is slow, so only this many words of a title are tried.
_WORDS_CORRECTED = 6
_SIMILARITY = 0.8


def draw_subjects(rng: Random, held_out: bool, count: int) -> list[tuple[str, str]]:
    words = phrases(held_out)
    return rng.sample(list(product(words["topics"], words["papers"])), count)


@cache
def _vocabulary() -> dict[str, str]:
    """Each word's kind. Both splits count, so a match tells nothing about the episode."""
    kinds = product((False, True), ("verbs", "topics", "papers"))
    return {word.lower(): kind for held_out, kind in kinds for word in phrases(held_out)[kind]}


@lru_cache(maxsize=4096)
def subject_key(title: str) -> str:
    """The same for all titles with one subject. Any other title stands for itself."""
    words = re.findall(r"[a-z]+", title.casefold().replace("-", ""))
    spaced = re.findall(r"[a-z]+", title.casefold())
    found = _subject(spaced) or _subject(words)
    return found or _subject(list(map(_corrected, spaced[:_WORDS_CORRECTED]))) or title_key(title)


def _corrected(word: str) -> str:
    known = _vocabulary()
    if word in known or len(word) < 4:
        return word
    alike = [each for each in known if each[0] == word[0] and abs(len(each) - len(word)) <= 2]
    return next(iter(get_close_matches(re.sub("ies$", "y", word), alike, 1, _SIMILARITY)), word)


def _subject(words: list[str]) -> str | None:
    kind = _vocabulary().get
    for first, second in pairwise(words):
        if kind(first) == "topics" and kind(second) == "papers":
            return f"{first} {second}"
    topics, papers = ({w for w in words if kind(w) == each} for each in ("topics", "papers"))
    return f"{topics.pop()} {papers.pop()}" if len(topics) == len(papers) == 1 else None
