"""What was misread in a brief, each with the message that said otherwise."""

from collections.abc import Iterator
from typing import NamedTuple

from daywork.core.game import Mistake
from daywork_task_manager.tasks.brief.dates import with_weekday
from daywork_task_manager.tasks.brief.outbox import Statement
from daywork_task_manager.tasks.brief.titles import subject_key
from daywork_task_manager.tasks.brief.writer import Brief
from daywork_task_manager.world.problem import Job, PlanProblem
from daywork_task_manager.world.rules import TaskRow, quoted

_OWNERSHIP = ("ask", "theirs", "hand_over", "cancel", "done", "chatter")
_STATED_BY = {
    "priority": ("Low", "Normal", "High"),
    "deadline": (
        "deadline", "no_deadline", "new_deadline", "put_back", "brought_forward", "event_moved",
        "all_later", "all_earlier", "later_if", "earlier_if", "yes", "no", "later_if_before",
        "withdraw",
    ),
    "depends_on": ("needs", "also_needs", "link"),
}  # fmt: skip
_WHY_NO_WORK = {
    "theirs": "it was someone else's",
    "cancel": "it had been called off",
    "done": "it was already done or turned down",
    "chatter": "it was only a name in small talk",
}


class Evidence(NamedTuple):
    """What the messages had said once `news_read` batches of news had arrived."""

    problem: PlanProblem
    brief: Brief
    news_read: int

    def on(self, title: str, kinds: tuple[str, ...]) -> list[Statement]:
        """Oldest first."""
        day = self.problem.news[self.news_read - 1].day if self.news_read else 0
        said = self.brief.statements.get(subject_key(title), ())
        return [each for each in said if each.kind in kinds and each.day <= day]

    def cite(self, statements: list[Statement]) -> str:
        cited = ""
        for day, sender, _, sentence in statements:
            sent = with_weekday(self.problem.date_of(day))
            cited += f" {sender} wrote on {sent}: “{sentence}”"
        return cited

    def request_for(self, title: str) -> str:
        return self.cite(self.on(title, _OWNERSHIP)[-1:])


def no_work(row: TaskRow, evidence: Evidence) -> Mistake:
    title, done = row["title"], row["completed"]
    last_word = evidence.on(title, _OWNERSHIP)[-1:]
    if not last_word:
        kind, why = "task invented", "no message had asked for that title"
    else:
        kind, why = "decoy entered", _WHY_NO_WORK[last_word[0].kind]
        if last_word[0].kind == "cancel":
            kind = "cancelled task done" if done else "cancelled task kept"
    what = "was done, which wasted a day" if done else "was left on the list"
    return Mistake(kind, f"{quoted(title)} {what}, but {why}.{evidence.cite(last_word)}", (title,))


def wrong_facts(row: TaskRow, job: Job, fields: list[str], evidence: Evidence) -> Iterator[Mistake]:
    problem = evidence.problem
    after = [problem.jobs[index].title for index in job.after]
    facts = {
        "priority": ("priority", row["priority"], job.priority),
        "deadline": ("deadline", row["deadline"], problem.deadline(job)),
        "depends_on": ("prerequisites", _titles(row["depends_on"]), _titles(after)),
    }
    for field in fields:
        name, entered, meant = facts[field]
        stated = evidence.on(job.title, _STATED_BY[field])
        cited = evidence.cite(stated)
        yield Mistake(
            f"wrong {name}",
            f"The {name} of {quoted(row['title'])} should have been {meant}, not {entered}."
            + (cited or " No message stated any."),
            (row["title"],),
        )


def capture(judged: int, wrong: int, strictness: int) -> str:
    if not judged:
        return "Capture is 0: no real task was completed, so no entry was checked."
    share = f"{judged - wrong} / {judged}"
    if strictness > 1:
        share = f"({share})^{strictness}"
    return (
        f"Capture is {share}: the share of the completed tasks' priorities, "
        "deadlines and prerequisites that were entered exactly."
    )


def _titles(titles: list[str]) -> str:
    return " and ".join(map(quoted, titles)) or "none"
