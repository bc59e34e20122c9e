"""A run that MCP hosts play, an episode a process. Each problem is played once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from daywork.core.errors import ProtocolError
from daywork.core.options import DEFAULT_REWARD
from daywork.core.splits import SEEDS_IN_SPLIT
from daywork.evaluation.evaluate import write_report
from daywork.evaluation.folder import ADVICE, check_settings, stored_settings, write_settings
from daywork.evaluation.plan import Plan, digest, make_plan
from daywork.evaluation.runs import EPISODES_FILE, Job, encode, outcome_of, read_episodes
from daywork.evaluation.summary import summarise
from daywork.files.saving import replace_file
from daywork.tools.session import ToolSession

AGENT = "mcp"
_WAIT_FOR_OTHERS_S = 60


class HostedRun:
    """`name` is that of the host's agent."""

    def __init__(
        self, folder: Path, name: str, env: str, task_id: str, split: str, options: dict[str, Any]
    ) -> None:
        self._folder, self._name, self._env, self._task_id = folder, name, env, task_id
        self._plan = make_plan(env, task_id, split=split, episodes=1, options=options)
        self._saved: dict[str, Any] | None = None

    @contextmanager
    def episode(self, seed: int | None) -> Iterator[ToolSession]:
        """At `seed`, or else the lowest that is free. One that was left goes on where it was."""
        (self._folder / ".playing").mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            # Before the wait too, since `daywork eval` holds its folder's lock throughout.
            if stored_settings(self._folder):
                self._settings(0)
            with self._locked():
                self._settings(0)
                seed, actions = self._claim(seed, stack)
            problem = {"task_id": self._task_id, "seed": seed, "split": self._plan.split}
            session = stack.enter_context(
                ToolSession(self._env, None, **self._plan.options | problem)
            )
            for action in actions:
                session.recording.step(action)
            yield session

    def _claim(self, wanted: int | None, stack: ExitStack) -> tuple[int, list[Any]]:
        played = {outcome_of(record).job: record for record in self._records()}
        why = "every seed has been played"
        for seed in range(SEEDS_IN_SPLIT[self._plan.split]) if wanted is None else [wanted]:
            job = Job(self._env, self._task_id, seed, 0)
            if job in played and not played[job].get("gave_up"):
                why = f"{job.task} seed {seed} has been played"
                continue
            try:
                lock = FileLock(self._folder / ".playing" / digest(job))
                stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                why = f"another process is playing {job.task} seed {seed}"
            else:
                return seed, played[job]["actions"] if job in played else []
        raise ProtocolError(f"{self._folder}: {why}. Choose another --seed, or another --out")

    def save(self, session: ToolSession) -> None:
        """Puts the episode in the run at its score so far, so no way of dying can drop it."""
        record = session.record(AGENT) | {"model": self._name}
        if record == self._saved:
            return
        job = outcome_of(record).job
        with self._locked():
            plan, settings = self._settings(job.seed)
            write_settings(self._folder, settings)
            others = (each for each in self._records() if outcome_of(each).job != job)
            replace_file(self._folder / EPISODES_FILE, map(encode, chain(others, [record])))
            outcomes = list(map(outcome_of, self._records()))
            # The hosts choose their seeds, so one that they skip is not missing.
            summary = replace(summarise(plan, outcomes), not_played=0)
            write_report(self._folder, self._name, settings, summary)
        self._saved = record

    def _settings(self, seed: int) -> tuple[Plan, dict[str, Any]]:
        """The run's, grown to hold this task and seed."""
        held, own = stored_settings(self._folder) or {}, self._plan
        if held and held.get("agent") != AGENT:
            raise ProtocolError(f"{self._folder} is not a run of `daywork mcp`. {ADVICE}")
        tasks, episodes = held.get("tasks", {}) | own.tasks, max(held.get("episodes", 1), seed + 1)
        settings = {"agent": AGENT, "model": self._name, "tasks": tasks, "split": own.split}
        settings |= {"episodes": episodes, "rollouts": 1, "reward": DEFAULT_REWARD, **own.options}
        known = {task: tasks[task] for task in held.get("tasks", ())}
        check_settings(self._folder, settings | {"tasks": known})
        return Plan(tasks, own.split, episodes, 1, own.options), settings

    def _records(self) -> Iterator[dict[str, Any]]:
        if (self._folder / EPISODES_FILE).exists():
            yield from read_episodes(self._folder)

    def _locked(self) -> FileLock:
        return FileLock(self._folder / ".lock", timeout=_WAIT_FOR_OTHERS_S)
