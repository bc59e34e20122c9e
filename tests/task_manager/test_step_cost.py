"""The dearest steps found, bounded by the work they do."""

import sys

import orjson
import pytest

from daywork.core.episode import Episode
from daywork.core.options import ResetOptions
from daywork_task_manager.spec import SPEC
from daywork_task_manager.world.rules import MAX_LINKS, MAX_PREREQUISITES

views = pytest.mark.parametrize("view", ["full", "text"])


def title(number):
    """The longest title, of characters that JSON writes in six bytes."""
    return f"{number:04}".rjust(200, "\x01")


def before(number, name):
    return [name(other) for other in range(max(0, number - MAX_PREREQUISITES), number)]


def check_cheap(episode, action):
    calls = []
    sys.setprofile(lambda frame, event, arg: calls.append(event == "call"))
    try:
        observation = episode.step(action)
    finally:
        sys.setprofile(None)
    assert sum(calls) < 40_000
    assert len(orjson.dumps(observation)) < 5_000_000


@views
def test_the_fullest_brief_has_no_dear_step(view):
    options = ResetOptions(task_id="brief_live", seed=0, view=view, config={"tasks": 120})
    episode = Episode(SPEC, options)

    def add(number, after):
        episode.play(SPEC.action_model(command="add", title=title(number), depends_on=after))
        return episode.error

    count = 0
    while not add(count, before(count, title)):
        count += 1
    assert f"at most {MAX_LINKS} prerequisites" in episode.error
    last = title(count - 1)
    while episode.step_count < episode.game.max_steps - 5:
        assert add(count, []) is None
        count += 1
    check_cheap(episode, {"command": "list"})
    check_cheap(episode, {"command": "update", "title": title(0), "depends_on": [last]})
    assert "cycle" in episode.error
    check_cheap(episode, {"command": "delete", "title": last})
    assert add(count, before(39, title)) is None
    check_cheap(episode, {"command": "complete", "title": title(count)})


@views
def test_the_densest_instance_has_no_dear_step(view):
    tasks = [{"title": str(n), "depends_on": before(n, str)} for n in range(500)]
    instance = {"today": "2026-04-01", "tasks": tasks}
    episode = Episode(SPEC, ResetOptions(view=view, instance=instance))
    check_cheap(episode, {"command": "list"})
    # Done too early, so the last task's prerequisites are followed to their full depth.
    for number in [*range(1, 499), 0]:
        episode.play(SPEC.action_model(command="complete", title=str(number)))
    check_cheap(episode, {"command": "complete", "title": "499"})
