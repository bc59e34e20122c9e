"""Plays a recorded episode again, to see that the record is true."""

from typing import Any

from daywork.core.episode import Episode
from daywork.core.errors import ProtocolError, validate
from daywork.core.models import Grade
from daywork.core.options import ResetOptions
from daywork.core.registry import get_spec


def first_difference(record: dict[str, Any]) -> str | None:
    """None if every reward, the score, the pass, the grade and the texts come out as recorded.

    The record's version of its task must be the installed one.
    """
    try:
        return _first_difference(record)
    except ProtocolError as fault:
        return f"cannot be played: {fault}"


def _first_difference(record: dict[str, Any]) -> str | None:
    spec = get_spec(record["env"])
    actions, rewards = record["actions"], record["rewards"]
    if len(actions) != len(rewards):
        return f"{len(actions)} actions but {len(rewards)} rewards"
    problem = {name: record[name] for name in ("task_id", "split", "seed")}
    episode = Episode(spec, validate(ResetOptions, record["options"] | problem | {"view": "text"}))
    texts, refusals = [episode.observation()["text"]], 0
    for step, (action, reward) in enumerate(zip(actions, rewards, strict=True), 1):
        if episode.done:
            return f"step {step}: the episode is already over"
        episode.play(validate(spec.action_model, action, f"step {step}"))
        texts.append(episode.observation()["text"])
        refusals += episode.error is not None
        if episode.reward != reward:
            return f"step {step}: the reward is {episode.reward}, recorded as {reward}"
    if record["score"] is None:
        return None
    if not episode.done and not record.get("gave_up"):
        return "the actions stop before the episode is over"
    found = {"score": episode.abandon(), "passed": episode.task.passes(episode.score)}
    if difference := _first_unlike(found, record):
        return difference
    if record["format"] == 1:
        return None
    grade = Grade.model_validate(episode.grade()).model_dump(mode="json")
    if difference := _first_unlike(grade, record.get("grade") or {}):
        return f"the grade's {difference}"
    if texts != record.get("texts"):
        return "the texts are not those recorded"
    return _first_unlike({"refusals": refusals}, record)


def _first_unlike(found: dict[str, Any], recorded: dict[str, Any]) -> str | None:
    for name, value in found.items():
        if value != recorded.get(name):
            return f"{name} is {value}, recorded as {recorded.get(name)}"
    return None
