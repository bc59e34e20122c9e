"""Grades an action's `reasoning` by its words. It never looks at which action is right."""

import re
import string

from daywork_focus.world.rules import FULL, World

CAUSAL = frozenset(["because", "since", "so", "therefore", "hence", "thus", "otherwise", "given"])
ACTION_WORDS = {
    "focus": frozenset(["focus", "focusing", "work", "working", "study", "continue", "finish"]),
    "block_app": frozenset(["block", "blocking", "close"]),
    "take_break": frozenset(["break", "rest", "resting", "recover", "pause"]),
    "defer_event": frozenset(["defer", "deferring", "wait", "later", "postpone", "ignore"]),
    "respond_to_event": frozenset(["respond", "responding", "reply", "answer"]),
    "plan_day": frozenset(["plan", "planning", "order", "reorder"]),
    "adjust_energy": frozenset(["snack", "stretch", "energy"]),
    "check_app": frozenset(["check", "scroll"]),
    "quit_session": frozenset(["quit", "stop"]),
}
OPPOSITES = {"defer_event": "respond_to_event", "respond_to_event": "defer_event"}
KEYWORDS = CAUSAL.union(*ACTION_WORDS.values(), ["load", "deadline", "urgent", "session"])
# Too common to show that the agent read the message.
COMMON = KEYWORDS.union(
    ["the", "and", "but", "for", "not", "you", "your", "this", "that", "with", "now", "can"],
    ["has", "have", "was", "are", "will", "there", "they", "about", "need", "from", "been"],
)

FEWEST_WORDS, MOST_WORDS = 4, 150
WORDS_PER_QUOTED = 5
_SPACE_OUT = str.maketrans(dict.fromkeys(string.punctuation, " "))
_STATED_LOAD = re.compile(r"load(?: is| of| at|:)? ([01]\.\d+)")


def grade_reasoning(text: str, action_type: str, world: World, said_before: set[int]) -> float:
    """A quality from 0 to 1, judged against the state that the agent saw.

    Half is for two true references, a quarter for causal wording and a quarter for naming the
    action. Empty, repeated or stuffed text gets 0. The text is added to `said_before`.
    """
    text = text.lower()
    words = text.translate(_SPACE_OUT).split()
    if not FEWEST_WORDS <= len(words) <= MOST_WORDS:
        return 0.0
    distinct = set(words)
    fingerprint = hash(tuple(words))
    if fingerprint in said_before or _is_stuffed(len(words), distinct):
        return 0.0
    said_before.add(fingerprint)

    quality = 0.25 * min(2, _true_references(text, distinct, action_type, world))
    if not CAUSAL.isdisjoint(distinct):
        quality += 0.25
    if not ACTION_WORDS[action_type].isdisjoint(distinct):
        opposite = OPPOSITES.get(action_type)
        hedges = opposite and not ACTION_WORDS[opposite].isdisjoint(distinct)
        quality += 0.125 if hedges else 0.25
    return quality


def _is_stuffed(length: int, distinct: set[str]) -> bool:
    keywords = KEYWORDS & distinct
    return (
        3 * len(distinct) < length
        or 2 * len(keywords) > len(distinct)
        or len(CAUSAL & keywords) > 3
    )


def _true_references(text: str, words: set[str], action_type: str, world: World) -> int:
    count = int(world.clock in text)
    if stated := _STATED_LOAD.search(text):
        if abs(float(stated[1]) - world.load / FULL) > 0.05:
            return 0
        count += 1
    if world.event and action_type in OPPOSITES:
        # A decision has to be about its message. A long list of words would match any.
        shown = world.event.message.description.lower().translate(_SPACE_OUT).split()
        uncommon = {word for word in words - COMMON if len(word) > 2}
        quoted = len(uncommon.intersection(shown))
        return count + quoted if quoted and quoted * WORDS_PER_QUOTED >= len(uncommon) else 0
    if count < 2:
        count += sum(task.name in text for task in world.queue)
        count += sum(app.lower() in words for app in world.open_apps)
    return count
