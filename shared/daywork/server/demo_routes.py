"""`/greedy` and `/scores`: what the simple agents do, for the web page to show."""

import asyncio
import time
from functools import cache, partial
from statistics import fmean
from typing import Any

from fastapi import FastAPI, Request
from pydantic import BaseModel, Field

from daywork.agents.lookup import BuiltInAgent
from daywork.agents.play import play
from daywork.core.episode import Episode
from daywork.core.errors import validate
from daywork.core.limits import MAX_MESSAGE_BYTES
from daywork.core.options import ResetOptions
from daywork.core.registry import make
from daywork.core.seeding import private_rng
from daywork.core.spec import EnvSpec, Task
from daywork.server import swagger
from daywork.server.http import hangup_of, read_body
from daywork.server.parsing import parse_object
from daywork.server.site import Site
from daywork.server.workers import Check, Kind, Workers

MAX_ACTIONS = 250
MAX_CPU_S = 0.25
SCORED_AGENTS = ("random", "greedy")
SCORED_SEEDS = 20

# Separate from the sessions' threads, so that the web page never delays a reset.
_workers = Workers()


class GreedyPlay(BaseModel):
    task_id: str
    seed: int
    actions: list[dict[str, Any]] = Field(description="They follow those of `replay`")
    score: float = Field(description="After these actions")
    done: bool = Field(description="If false, add the actions to `replay` and ask again")


class Scores(BaseModel):
    seeds: int = Field(description="This many `test` seeds were played, from 0")
    tasks: dict[str, dict[str, float]] = Field(description="Mean score by task, then by agent")


def add_demo_routes(app: FastAPI, site: Site, spec: EnvSpec) -> None:
    takes_options = {"requestBody": swagger.reset_body(app, site)["requestBody"]}

    @app.post(
        "/greedy", tags=["About"], responses=swagger.FAULTS_OR_FULL, openapi_extra=takes_options
    )
    async def greedy(request: Request) -> GreedyPlay:
        """What `greedy` does after a reset with these options. No session is opened."""
        body = await read_body(request, MAX_MESSAGE_BYTES)
        work = partial(_play_greedy, spec, body)
        return await _workers.run(work, Kind.NEW, hangup_of(request), len(body))

    @cache
    def scoring() -> asyncio.Task[Scores]:
        return asyncio.create_task(asyncio.to_thread(_score_agents, spec))

    @app.get("/scores", tags=["About"])
    async def scores() -> Scores:
        """The mean scores of `random` and `greedy` on each task. They are played once."""
        return await asyncio.shield(scoring())


def _play_greedy(spec: EnvSpec, body: str, check: Check) -> GreedyPlay:
    options = validate(ResetOptions, parse_object(body))
    options.view = "full"
    episode = Episode(spec, options, before_replayed=check)
    rng = private_rng("agent", spec.name, episode.task_id, options.split, episode.seed, 0)
    policy = BuiltInAgent("greedy").start(spec, None, rng)
    actions: list[dict[str, Any]] = []
    stop = time.thread_time() + MAX_CPU_S
    while not episode.done:
        seen = spec.observation_model.model_validate(episode.observation())
        action = validate(spec.action_model, policy(seen), "action")
        episode.play(action)
        actions.append(action.as_json())
        if len(actions) == MAX_ACTIONS or time.thread_time() > stop:
            break
    return GreedyPlay(
        task_id=episode.task_id,
        seed=episode.seed,
        actions=actions,
        score=episode.score,
        done=episode.done,
    )


def _score_agents(spec: EnvSpec) -> Scores:
    return Scores(
        seeds=SCORED_SEEDS, tasks={task.id: _mean_scores(spec, task) for task in spec.tasks}
    )


def _mean_scores(spec: EnvSpec, task: Task) -> dict[str, float]:
    """An agent that the environment lacks, or that fails on a seed, is left out."""
    env, means = make(spec.name), {}
    for name in SCORED_AGENTS:
        scores = [
            play(env, BuiltInAgent(name), spec, task, seed, split="test")["score"]
            for seed in range(SCORED_SEEDS)
        ]
        if None not in scores:
            means[name] = round(fmean(scores), 6)
    return means
