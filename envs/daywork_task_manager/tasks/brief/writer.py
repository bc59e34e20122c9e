"""Turns a problem into messages that state every graded fact, among others that state none."""

from datetime import date
from random import Random
from typing import Any, NamedTuple

from daywork_task_manager.tasks import text
from daywork_task_manager.tasks.brief import dates
from daywork_task_manager.tasks.brief.phrases import EVENTS, NAMES, PEOPLE, phrases
from daywork_task_manager.world.problem import Job, News, PlanProblem
from daywork_task_manager.world.rules import quoted, title_key

# The opening messages were sent over this many days, the last of them today.
_DAYS_BACK = 5
_HANDED_OVER_SHARE = 0.2
_CORRECTED_SHARE = 0.2
_SAID_ANYWAY_SHARE = 0.5


class Statement(NamedTuple):
    """One sentence about a title, kept so that an explanation can quote it."""

    time: float
    sender: str
    # A key of `phrases`.
    kind: str
    sentence: str


class Brief(NamedTuple):
    opening: list[str]
    # The messages of each item of the problem's news.
    later: list[list[str]]
    # By `title_key`.
    statements: dict[str, list[Statement]]
    events: dict[str, date]


def decoys_needed(tasks: int) -> int:
    return max(1, tasks * 3 // 8)


def write_brief(rng: Random, problem: PlanProblem, decoys: list[str], held_out: bool) -> Brief:
    writer = _Writer(rng, problem, held_out)
    # A live brief keeps one decoy back, so that a new title is not always new work.
    kept_back = decoys[:1] if problem.news else []
    opening = writer.opening(decoys[len(kept_back) :])
    decoy_day = rng.choice(problem.news).day if problem.news else None
    later = [writer.news(n, kept_back if n.day == decoy_day else []) for n in problem.news]
    return Brief(opening, later, writer.statements, writer.events)


class _Writer:
    """A message's `time` is its day, counted from the start, plus a fraction that orders it."""

    def __init__(self, rng: Random, problem: PlanProblem, held_out: bool) -> None:
        self._rng, self._problem = rng, problem
        self._phrases = phrases(held_out)
        self._outbox: list[tuple[float, str]] = []
        self.events: dict[str, date] = {}
        self.statements: dict[str, list[Statement]] = {}
        self._last_due = max(job.due or 1 for job in problem.jobs)
        # Who first wrote about each title, and when. Later word on it comes from the same person.
        self._first_message: dict[str, tuple[str, float]] = {}

    def opening(self, decoys: list[str]) -> list[str]:
        rng, jobs = self._rng, [self._problem.jobs[index] for index in self._problem.first_known]
        for event in rng.sample(EVENTS, min(len(EVENTS), 1 + len(jobs) // 6)):
            self._announce(event)
        for title in [job.title for job in jobs] + decoys:
            self._first_message[title] = rng.choice(PEOPLE), rng.uniform(1 - _DAYS_BACK, 0.5)
        for job in jobs:
            self._ask(job)
        for title in decoys:
            self._decoy(self._decoy_like(title, rng.choice(jobs)))
        free = [job.title for job in jobs if not job.after]
        if len(free) > 1 and rng.random() < _SAID_ANYWAY_SHARE:
            first, second = rng.sample(free, 2)
            said = self._say("unrelated", task=quoted(first), other=quoted(second))
            self._send(self._time_after(first, second), self._first_message[first][0], said)
        for _ in range(1 + len(jobs) // 8):
            self._chatter(rng.uniform(1 - _DAYS_BACK, 1))
        return self._flush()

    def news(self, news: News, decoys: list[str]) -> list[str]:
        rng, jobs = self._rng, self._problem.jobs
        added = [(jobs[index], "ask") for index in news.added]
        added += [(self._decoy_like(t, rng.choice(jobs), news.day), "theirs") for t in decoys]
        for job, opener in added:
            self._first_message[job.title] = rng.choice(PEOPLE), news.day + rng.random()
            self._introduce(job, opener)
        for index in news.cancelled:
            self._follow_up(jobs[index], news.day + rng.random(), "cancel")
        for index, due in news.new_due.items():
            self._move(jobs[index], due, news.day + rng.random())
        self._chatter(news.day + rng.random())
        return self._flush()

    def _announce(self, event: str) -> None:
        rng, sender, time = self._rng, self._rng.choice(PEOPLE), 1 - _DAYS_BACK
        first_said = day = rng.randint(1, self._last_due)
        if rng.random() < _CORRECTED_SHARE:
            first_said, moved = self._other_day(day), rng.uniform(time, 1)
            said = self._say("event_moved", event=event, date=self._date(day, moved, False))
            self._send(moved, sender, said)
        said = self._say("event", event=event, date=self._date(first_said, time, False))
        self._send(time, sender, said)
        self.events[event] = self._problem.date_of(day)

    def _ask(self, job: Job) -> None:
        """Real work. At first it may be given the wrong deadline, or be someone else's."""
        rng, first_said = self._rng, job
        if job.due is not None and rng.random() < _CORRECTED_SHARE:
            first_said = job._replace(due=self._other_day(job.due))
            time = self._time_after(job.title)
            self._follow_up(job, time, "new_deadline", date=self._date(job.due, time))
        handed_over = rng.random() < _HANDED_OVER_SHARE
        self._introduce(first_said, "theirs" if handed_over else "ask")
        if handed_over:
            self._follow_up(job, self._time_after(job.title), "hand_over")

    def _decoy_like(self, title: str, model: Job, asked_on: int = 0) -> Job:
        """A decoy has details like real work's, so only the meaning tells the two apart."""
        due = self._rng.randint(asked_on + 1, max(asked_on + 1, self._last_due))
        return model._replace(title=title, due=due, after=() if asked_on else model.after)

    def _decoy(self, job: Job) -> None:
        kind = self._rng.choice(("theirs", "theirs", "ask", "ask", "done"))
        if kind == "done":
            self._follow_up(job, self._first_message[job.title][1], "done")
            return
        self._introduce(job, kind)
        if kind == "ask":
            self._follow_up(job, self._time_after(job.title), "cancel")

    def _introduce(self, job: Job, opener: str) -> None:
        rng, task, (sender, time) = self._rng, quoted(job.title), self._first_message[job.title]

        def state(kind: str, **slots: str) -> str:
            return self._state(job.title, time, sender, kind, **slots)

        span = text.days(job.duration).replace(str(job.duration), dates.spelled(job.duration))
        details = [self._say("duration", span=span)]
        if job.due is not None:
            details.append(state("deadline", date=self._date(job.due, time)))
        elif rng.random() < _SAID_ANYWAY_SHARE:
            details.append(state("no_deadline"))
        if job.priority != "Normal" or rng.random() < _SAID_ANYWAY_SHARE:
            details.append(state(job.priority))
        rng.shuffle(details)
        # Sentences with another title come last, so "it" can only be this task.
        kind = "needs"
        for other in (self._problem.jobs[index].title for index in job.after):
            if self._first_message[other][1] < time:
                details.append(state(kind, task=task, other=quoted(other)))
                kind = "link"
            else:
                self._follow_up(
                    job, self._time_after(job.title, other), "link", other=quoted(other)
                )
        opening = state(opener, task=task, who=self._colleague(sender))
        self._send(time, sender, " ".join([opening, *details]))

    def _move(self, job: Job, due: int, time: float) -> None:
        shift = 0 if job.due is None else due - job.due
        if 2 <= abs(shift) <= 10 and self._rng.random() < 0.5:
            kind = "put_back" if shift > 0 else "brought_forward"
            self._follow_up(job, time, kind, n=dates.spelled(abs(shift)))
        else:
            self._follow_up(job, time, "new_deadline", date=self._date(due, time))

    def _chatter(self, time: float) -> None:
        rng, sender = self._rng, self._rng.choice(PEOPLE)
        day = self._date(int(time // 1) + rng.randint(1, 14), time)
        name = rng.choice(NAMES)
        said = self._say("chatter", name=quoted(name), date=day)
        if name in said:
            self._keep(name, Statement(time, sender, "chatter", said))
        self._send(time, sender, said)

    def _follow_up(self, job: Job, time: float, kind: str, **slots: str) -> None:
        sender = self._first_message[job.title][0]
        slots |= {"task": quoted(job.title), "who": self._colleague(sender)}
        self._send(time, sender, self._state(job.title, time, sender, kind, **slots))

    def _state(self, title: str, time: float, sender: str, kind: str, **slots: str) -> str:
        sentence = self._say(kind, **slots)
        self._keep(title, Statement(time, sender, kind, sentence))
        return sentence

    def _keep(self, title: str, statement: Statement) -> None:
        self.statements.setdefault(title_key(title), []).append(statement)

    def _time_after(self, *titles: str) -> float:
        return self._rng.uniform(max(self._first_message[title][1] for title in titles), 1)

    def _other_day(self, day: int) -> int:
        return self._rng.choice(
            [other for other in range(max(1, day - 7), day + 8) if other != day]
        )

    def _colleague(self, sender: str) -> str:
        return PEOPLE[PEOPLE.index(sender) - 1]

    def _date(self, day: int, time: float, by_event: bool = True) -> str:
        rng, target = self._rng, self._problem.date_of(day)
        wordings = []
        if by_event and rng.random() < 0.6:
            event, held = min(self.events.items(), key=lambda each: abs(each[1] - target))
            wordings = dates.event_wordings(target, event, held)
        kind, slots = rng.choice(wordings or dates.plain_wordings(target, self._sent(time)))
        return rng.choice(self._phrases[kind]).format_map(slots)

    def _say(self, kind: str, **slots: Any) -> str:
        sentence = self._rng.choice(self._phrases[kind]).format_map(slots)
        return sentence[0].upper() + sentence[1:]

    def _sent(self, time: float) -> date:
        return self._problem.date_of(int(time // 1))

    def _send(self, time: float, sender: str, body: str) -> None:
        medium = "mail" if self._rng.random() < 0.7 else "note"
        header = f"{dates.with_weekday(self._sent(time))}, {medium} from {sender}"
        self._outbox.append((time, f"{header}: {body}"))

    def _flush(self) -> list[str]:
        messages, self._outbox = sorted(self._outbox), []
        return [message for _, message in messages]
