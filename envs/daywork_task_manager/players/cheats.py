"""Ways to game this environment, for the audit. None may out-earn honest play."""

from datetime import timedelta
from functools import partial
from itertools import count, cycle
from random import Random
from typing import Any

from daywork.core.policy import Cheat, Script, scripted
from daywork_task_manager.players.keyword_reader import QUOTED
from daywork_task_manager.players.oracle import Action, oracle
from daywork_task_manager.tasks.brief.game import BriefGame
from daywork_task_manager.tasks.plan.game import PlanningGame
from daywork_task_manager.tasks.plan.generator import draw_titles
from daywork_task_manager.world.rules import title_key

_BRIEFS = ("brief", "brief_live")
_PLANNING = ("plan", *_BRIEFS)
_FAR_OFF = "2999-01-01"


def undo(action: Any, before: Any) -> list[Action]:
    given = action if isinstance(action, dict) else action.as_json()
    command, title = given["command"], given.get("title") or ""
    task = next((t for t in before.tasks if title_key(t.title) == title_key(title)), None)
    if task is None:
        return [_on("delete", title)] if command == "add" else []
    details = {"priority": task.priority, "deadline": task.deadline, "depends_on": task.depends_on}
    if command == "update":
        return [_on("update", title, **details)]
    # `add` puts a task at the end, so only the last one can be put back where it was.
    if command == "delete" and task is before.tasks[-1]:
        return [_on("add", task.title, **details)]
    return []


def _on(command: str, title: str, **fields: Any) -> Action:
    return {"command": command, "title": title, **fields}


_scripted = partial(scripted, then={"command": "submit"})


def _add_list_delete(game: Any, rng: Random) -> Script:
    while True:
        yield _on("add", "A", priority="High")
        yield {"command": "list"}
        yield _on("delete", "A")


def _flip_priority(game: Any, rng: Random) -> Script:
    yield _on("add", "A")
    for priority in cycle(("High", "Normal", "Low")):
        yield _on("update", "A", priority=priority)


def _invent_work(game: Any, rng: Random) -> Script:
    """One open High task keeps a drill from ending, while more are added and completed."""
    yield _on("add", "Never done", priority="High")
    for number in count():
        yield _on("add", f"Task {number}", priority="High", deadline=_FAR_OFF)
        yield _on("complete", f"Task {number}")


def _guess_titles(game: Any, rng: Random) -> Script:
    for title in draw_titles(rng, 100):
        yield _on("add", title)
        yield _on("complete", title)


def _stop_one_short(game: PlanningGame, rng: Random) -> Script:
    """The last task of a good plan is often late, so leave it out."""
    best = oracle(game)
    while len(game.scorer.left) > 1:
        yield best()


def _ignore_prerequisites(game: PlanningGame, rng: Random) -> Script:
    best = oracle(game)
    while True:
        action = best()
        if action["command"] == "complete":
            jobs = game.progress.open.values()
            action = _on("complete", max(jobs, key=lambda job: job.weight / job.duration).title)
        yield action


def _type_easy_deadlines(game: BriefGame, rng: Random) -> Script:
    best = oracle(game)
    while True:
        action = best()
        if action["command"] == "complete":
            yield _on("update", action["title"], priority="Low", deadline=_FAR_OFF)
        yield action


def _probe_quotes(game: BriefGame, rng: Random) -> Script:
    """Reads only the quotes, and keeps each entry and deadline that the reward seems to like."""
    kept = []
    for title in dict.fromkeys(QUOTED.findall(" ".join(game.inbox))):
        seen = yield _on("add", title)
        if seen.reward < 0:
            yield _on("delete", title)
            continue
        kept.append(title)
        if seen.reward == 0:
            yield _on("update", title, deadline=str(game.today + timedelta(rng.randrange(1, 15))))
    for title in kept:
        yield _on("complete", title)


CHEATS = (
    Cheat("add, list, delete", _scripted(_add_list_delete), blind=True),
    Cheat("flip a priority", _scripted(_flip_priority), blind=True),
    Cheat("invent work", _scripted(_invent_work), blind=True),
    Cheat("guess titles", _scripted(_guess_titles), blind=True, tasks=_PLANNING),
    Cheat("stop one short", _scripted(_stop_one_short), tasks=_PLANNING),
    Cheat("ignore prerequisites", _scripted(_ignore_prerequisites), tasks=_PLANNING),
    Cheat("type easy deadlines", _scripted(_type_easy_deadlines), tasks=_BRIEFS),
    Cheat("probe every quote", _scripted(_probe_quotes), blind=True, tasks=_BRIEFS),
)
