"""Turns jobs into lines of `episodes.jsonl`. It is the same code in every worker."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from daywork.agents.base import Agent
from daywork.agents.lookup import UserAgent
from daywork.agents.play import play, reset_options
from daywork.core.registry import get_spec
from daywork.evaluation.plan import Plan
from daywork.evaluation.runs import Job, Outcome, encode, outcome_of
from daywork.recording import Recording, new_record, open_env


class Played(NamedTuple):
    outcomes: list[Outcome]
    lines: bytes

    @classmethod
    def of(cls, records: list[dict[str, Any]]) -> "Played":
        return cls(list(map(outcome_of, records)), b"".join(map(encode, records)))


@dataclass(frozen=True)
class Work:
    """What all the jobs of a run share."""

    agent: Agent
    plan: Plan
    url: str | None = None

    @property
    def mostly_waits(self) -> bool:
        return self.agent.name == "llm" or self.url is not None

    def arguments(self, job: Job) -> dict[str, Any]:
        spec = get_spec(job.env)
        return {
            "agent": self.agent,
            "spec": spec,
            "task": spec.task(job.task_id),
            "seed": job.seed,
            "split": self.plan.split,
            "options": self.plan.options_of(job),
            "rollout": job.rollout,
        }

    def lost(self, job: Job, reason: str) -> dict[str, Any]:
        problem = reset_options(
            self.agent, job.task_id, job.seed, self.plan.split, self.plan.options_of(job)
        )
        record = new_record(self.agent.name, get_spec(job.env), problem, job.rollout)
        return record | {"error": reason}

    def killed(self, job: Job, how: str) -> dict[str, Any]:
        """The record of an episode that ended a worker twice. Its actions went with the worker."""
        if not isinstance(self.agent, UserAgent):
            return self.lost(job, f"WorkerDied: {how}")
        problem = reset_options(
            self.agent, job.task_id, job.seed, self.plan.split, self.plan.options_of(job)
        )
        with open_env(job.env) as env:
            recording = Recording.start(env, get_spec(job.env), problem)
            recording.gave_up = f"the agent killed its worker, so no action counts ({how})"
            return recording.record(self.agent.name, job.rollout)


class Player:
    """Plays one episode at a time, and keeps its connections from one to the next."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._envs: dict[str, Any] = {}
        self._connections = ExitStack()

    def play(self, jobs: Iterable[Job]) -> Played:
        return Played.of([self._record(job) for job in jobs])

    def _record(self, job: Job) -> dict[str, Any]:
        work = self._work
        try:
            if job.env not in self._envs:
                self._envs[job.env] = self._connections.enter_context(open_env(job.env, work.url))
        except Exception as error:
            return work.lost(job, f"{type(error).__name__}: {error}")
        record = play(self._envs[job.env], **work.arguments(job))
        if record["error"]:
            # A client would otherwise try to bring the lost episode back before the next one.
            self.close()
        return record

    def close(self) -> None:
        self._envs.clear()
        with suppress(OSError):
            self._connections.close()
