"""The best play known. On a brief it knows just what the messages so far have said."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from daywork_task_manager.players.greedy import unused_chore
from daywork_task_manager.tasks.brief.game import BriefGame
from daywork_task_manager.tasks.drills import DrillGame
from daywork_task_manager.tasks.goals import HIGH_TASKS_NEEDED
from daywork_task_manager.tasks.plan.game import PlanningGame
from daywork_task_manager.tasks.plan.score import plan_ahead
from daywork_task_manager.world.problem import Job
from daywork_task_manager.world.rules import NO_DEADLINE, TaskRow

Action = dict[str, Any]


def oracle(game: DrillGame | PlanningGame) -> Callable[[], Action]:
    if isinstance(game, DrillGame):
        return lambda: _drill_action(game)
    return _Planner(game).act


def _drill_action(game: DrillGame) -> Action:
    """Earns the whole table: as many tasks as pay, each High and on time."""
    tasks, drill = game.tasks, game.drill
    titles = [row["title"] for row in tasks.rows]
    details = {"priority": "High", "deadline": str(game.today + timedelta(7 + len(titles)))}
    add = {"command": "add", "title": unused_chore(titles)}
    if drill.listed:
        return add if len(titles) < drill.cap else {"command": "list"}
    lacks_link = bool(drill.perfect_run) and not any(row["depends_on"] for row in tasks.rows)
    if lacks_link and titles:
        return add | details | {"depends_on": titles[-1:]}
    if len(titles) < drill.cap:
        return add | details
    open_rows = [row for row in tasks.rows if not row["completed"]]
    for row in open_rows:
        in_time = row["deadline"] != NO_DEADLINE and row["deadline"] >= str(game.today)
        if row["priority"] != "High" or not in_time:
            return {"command": "update", "title": row["title"], **details}
    for row in open_rows:
        if not tasks.waiting_for(row):
            return {"command": "complete", "title": row["title"]}
    if sum(row["priority"] == "High" for row in tasks.rows) < HIGH_TASKS_NEEDED:
        return add | details
    return {"command": "submit"}


class _Planner:
    """Follows the reference: it plans again when news arrives, or after a move not its own."""

    def __init__(self, game: PlanningGame) -> None:
        self._game = game
        self._order: list[int] = []
        # The day and the amount of news at which `_order` is still the plan.
        self._valid_at: tuple[int, int] | None = None

    def act(self) -> Action:
        game = self._game
        order = self._plan()
        if isinstance(game, BriefGame) and (edit := _next_edit(game, order)):
            return edit
        return {"command": "complete", "title": game.problem.jobs[order[0]].title}

    def _plan(self) -> list[int]:
        progress, order = self._game.progress, self._order
        if self._valid_at and order and order[0] not in progress.open:
            day, news_read = self._valid_at
            self._valid_at = day + progress.problem.jobs[order.pop(0)].duration, news_read
        now = progress.day, progress.news_read
        if self._valid_at != now or len(order) != len(progress.open):
            self._order, self._valid_at = plan_ahead(progress), now
        return self._order


def _next_edit(game: BriefGame, order: list[int]) -> Action | None:
    """The next edit that brings the list in line with the messages, prerequisites first."""
    for index in order:
        job = game.progress.open[index]
        row = game.tasks.get(job.title)
        if row is not None and row["completed"]:
            # Its title was used up before the work was asked for, so the plan cannot be finished.
            return {"command": "submit"}
        if row is None:
            entry = _entry(game, job, None)
            # Leave out what `add` assumes.
            given = {k: v for k, v in entry.items() if v not in ("Normal", NO_DEADLINE, [])}
            return {"command": "add", "title": job.title, **given}
        if wrong := game.mistakes(row, job):
            entry = _entry(game, job, row)
            if changes := {k: entry[k] for k in wrong if entry[k] != dict(row)[k]}:
                return {"command": "update", "title": job.title, **changes}
    for row in game.made_up_rows():
        if game.tasks.dependent_of(row) is None:
            return {"command": "delete", "title": row["title"]}
    return None


def _entry(game: BriefGame, job: Job, row: TaskRow | None) -> dict[str, Any]:
    """The right fields, less any prerequisite that another player's mistake has made a cycle."""
    listed = (game.tasks.get(game.problem.jobs[index].title) for index in job.after)
    after = [other["title"] for other in listed if other is not None]
    if row is not None:
        after = [title for title in after if not game.tasks.leads_to([title], row["title"])]
    return {"priority": job.priority, "deadline": game.problem.deadline(job), "depends_on": after}
