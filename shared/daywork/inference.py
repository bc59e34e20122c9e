"""The output of `inference.py`: the convention's lines on stdout, a table on stderr."""

import json
import time
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from rich.console import Console
from rich.table import Table

from daywork.agents.base import Agent
from daywork.agents.headline import headline_of, is_drill, mean_score, task_name
from daywork.agents.play import play
from daywork.core.explanation import shown
from daywork.core.models import DayworkObservation
from daywork.core.spec import EnvSpec, Task
from daywork.recording import open_env


class LoggedEpisode:
    """Starts playing at once, and holds its lines until it is its turn to print."""

    def __init__(
        self,
        url: str | None,
        agent: Agent,
        spec: EnvSpec,
        task: Task,
        seed: int,
        options: dict[str, Any] | None = None,
    ) -> None:
        self._start = f"[START] task={task.id} env={spec.name} model={agent.label}"
        self._events: SimpleQueue[tuple[dict[str, Any], DayworkObservation] | None] = SimpleQueue()
        self._record: dict[str, Any] = {
            "env": spec.name,
            "task_id": task.id,
            "score": None,
            "passed": None,
            "error": "not finished within the time limit",
        }

        def work() -> None:
            try:
                with open_env(spec.name, url) as env:
                    self._record = play(
                        env, agent, spec, task, seed, options=options, on_step=self._on_step
                    )
            except Exception as error:
                self._record["error"] = str(error)
            finally:
                self._events.put(None)

        # A daemon, so that a model that never answers cannot hold the process past its limit.
        Thread(target=work, daemon=True).start()

    def _on_step(self, action: dict[str, Any], observation: DayworkObservation) -> None:
        self._events.put((action, observation))

    def print_log(self, deadline: float) -> dict[str, Any]:
        print(self._start, flush=True)
        rewards, score = [], 0.0
        try:
            while event := self._events.get(timeout=max(0.0, deadline - time.monotonic())):
                action, seen = event
                rewards.append(f"{seen.reward:z.2f}")
                score = seen.score
                print(
                    f"[STEP] step={len(rewards)} action={json.dumps(action, separators=(',', ':'))}"
                    f" reward={rewards[-1]} done={json.dumps(seen.done)}"
                    f" error={' '.join((seen.error or 'null').split())}",
                    flush=True,
                )
        except Empty:
            pass
        finally:
            if self._record["score"] is not None:
                score = self._record["score"]
            print(
                f"[END] success={json.dumps(bool(self._record['passed']))} steps={len(rewards)}"
                f" score={shown(score, 3)} rewards={','.join(rewards)}",
                flush=True,
            )
        return self._record | {"steps": len(rewards)}


def print_scores(records: list[dict[str, Any]]) -> None:
    console = Console(stderr=True, markup=False, highlight=False)
    table = Table("Environment", "Task", "Score", "Passed", "Steps")
    for record in records:
        task = record["task_id"] + (" (drill)" if is_drill(task_name(record)) else "")
        score = "error" if record["error"] else shown(record["score"], 3)
        score += " (ended early)" if record.get("gave_up") else ""
        passed = "yes" if record["passed"] else "no"
        table.add_row(record["env"], task, score, passed, str(record["steps"]))
    console.print(table)
    for record in records:
        if remark := record["error"] or record.get("gave_up"):
            console.print(f"{record['env']}/{record['task_id']}: {remark}", soft_wrap=True)
    if (mean := mean_score(records)) is not None:
        name, _ = headline_of(task_name(record) for record in records if not record["error"])
        console.print(f"Mean score{name.removeprefix('mean')}: {mean:.3f}")
