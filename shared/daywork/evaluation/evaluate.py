"""Starts or resumes a run, and writes its report."""

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import requests

from daywork.agents.base import Agent
from daywork.agents.headline import OWN_ENVS, env_of, installed_task
from daywork.agents.lookup import BuiltInAgent, OracleAgent
from daywork.client.wire import env_url
from daywork.core.errors import ProtocolError
from daywork.core.options import DEFAULT_REWARD
from daywork.evaluation.folder import (
    ADVICE,
    RunFolder,
    default_folder,
    open_run,
    scored_in,
    stored_settings,
)
from daywork.evaluation.forecast import forecast
from daywork.evaluation.plan import Plan, in_brief
from daywork.evaluation.player import Played, Work
from daywork.evaluation.releases import releases_needed
from daywork.evaluation.report import REPORT_FILE, report_page
from daywork.evaluation.rounds import rounds
from daywork.evaluation.runs import UNNAMED_REWARD, read_episodes
from daywork.evaluation.scale import Scale, play_all
from daywork.evaluation.summary import Summary, summarise
from daywork.evaluation.tables import progress_bar
from daywork.files.saving import replace_file
from daywork.tools.prompt import SYSTEM_PROMPT

if TYPE_CHECKING:
    from daywork.agents.llm import LlmAgent

# So many losses mean an outage, in which the other episodes would be lost too.
MOST_LOST_IN_A_ROW = 50
_FORMER_MAX_TOKENS = 1024
_FORMER_PROMPT = "Play the task by calling one tool each turn, until the episode is over."


def evaluate(
    agent: Agent,
    plan: Plan,
    folder: Path | None = None,
    *,
    url: str | None = None,
    scale: Scale | None = None,
    resume: bool = False,
    max_total_tokens: int | None = None,
) -> Summary:
    """Starts or resumes the run in `folder`, and returns its figures.

    `resume` is the caller's word that an agent of their own is the one that began the run.
    """
    if max_total_tokens is not None and agent.name != "llm":
        raise ProtocolError("max_total_tokens: only for --agent llm")
    if url:
        if agent.in_process_only:
            raise ProtocolError(f"url: {agent.name} sees the hidden problem; it plays in process")
        _check_server(url, plan)
    resume = resume or _is_named_by_its_settings(agent, plan)
    folder = folder or default_folder(agent.label, settings_of(agent, plan), len(plan), resume)
    settings = settings_of(agent, plan)
    if held := stored_settings(folder):
        agent = _with_former_defaults(agent, held)
        plan, settings = _as_stored(agent, plan, folder, held)
        if not resume and held.get("agent") == agent.name and (scored := scored_in(folder)):
            raise ProtocolError(
                f"{folder} has {scored} episodes of {agent.name}, whose code may have changed "
                f"since. {ADVICE}, or add --resume if it is the same agent"
            )
    with open_run(folder, settings) as run:
        kept = f", where {len(run.outcomes)} are played already" if run.outcomes else ""
        print(f"{agent.label}: {len(plan)} episodes in {folder}{kept}", file=sys.stderr)
        if run.ledger:
            model = cast("LlmAgent", agent)
            model.meter, run.ledger.most_tokens = run.ledger, max_total_tokens
            if len(run.outcomes) < len(plan):
                left = (job for job in plan if job not in run.outcomes)
                print(forecast(plan, left, model.settings.system_prompt), file=sys.stderr)
        _play_the_rest(Work(agent, plan, url), run, scale or Scale())
        outcomes = list(run.outcomes.values())
        summary = summarise(
            plan, outcomes, run.ledger.total if run.ledger else None, (held or {}).get("daywork")
        )
        write_report(folder, agent.label, settings, summary)
    print(f"Report: {folder / REPORT_FILE}", file=sys.stderr)
    return summary


def write_report(folder: Path, label: str, settings: dict[str, Any], summary: Summary) -> None:
    page = report_page(label, settings, summary, read_episodes(folder))
    replace_file(folder / REPORT_FILE, [page.encode(errors="replace")])


def _is_named_by_its_settings(agent: Agent, plan: Plan) -> bool:
    """No digest could say so of a user's code, which may read other files, weights or services."""
    if isinstance(agent, BuiltInAgent | OracleAgent):
        return all(env_of(task) in OWN_ENVS for task in plan.tasks)
    return agent.name == "llm"


def _with_former_defaults(agent: Agent, held: dict[str, Any]) -> Agent:
    """The command that began a run with 0.1.0 goes on with that release's defaults."""
    if agent.name != "llm" or "daywork" in held:
        return agent
    model = cast("LlmAgent", agent)
    settings = model.settings
    if settings.max_tokens is None and held.get("max_tokens") == _FORMER_MAX_TOKENS:
        settings = replace(settings, max_tokens=_FORMER_MAX_TOKENS)
    if settings.system_prompt == SYSTEM_PROMPT and held.get("system_prompt") == _FORMER_PROMPT:
        settings = replace(settings, system_prompt=_FORMER_PROMPT)
    return type(model)(settings, model.endpoint)


def _as_stored(
    agent: Agent, plan: Plan, folder: Path, held: dict[str, Any]
) -> tuple[Plan, dict[str, Any]]:
    """A run keeps its reward. One whose tasks have changed can be summed up, but not added to."""
    plan = replace(plan, options={"reward": held.get("reward", UNNAMED_REWARD)} | plan.options)
    release = releases_needed(held["tasks"], held.get("daywork"))
    if not release or any(installed_task(task) for task in held["tasks"].keys() - plan.tasks):
        return plan, settings_of(agent, plan)
    plan = replace(plan, tasks=held["tasks"])
    if scored_in(folder) < len(plan):
        raise ProtocolError(
            f"{folder} was played on tasks that have changed since. Resume it with {release}, "
            "or choose another folder with --out"
        )
    settings = settings_of(agent, plan)
    if agent.name == "llm":
        # Nothing is played, and the defaults of these may have changed too.
        of_play = cast("LlmAgent", agent).settings.of_play()
        settings = held | {name: value for name, value in settings.items() if name not in of_play}
    return plan, settings


def settings_of(agent: Agent, plan: Plan) -> dict[str, Any]:
    """All that decides what an episode is. Where and how fast it is played is no part of it."""
    model = {}
    if agent.name == "llm":
        model = {"model": agent.label, **cast("LlmAgent", agent).settings.of_play()}
    return {
        "agent": agent.name,
        **model,
        "tasks": plan.tasks,
        "split": plan.split,
        "episodes": plan.episodes,
        "rollouts": plan.rollouts,
        "reward": DEFAULT_REWARD,
        **in_brief(plan.options),
    }


def _check_server(url: str, plan: Plan) -> None:
    """A record names the installed version of its task, so the server must play that one."""
    for env in dict.fromkeys(task.partition("/")[0] for task in plan.tasks):
        try:
            listed = requests.get(f"{env_url(url, env)}/tasks", timeout=30).json()["tasks"]
            served = {f"{env}/{task['id']}": task["version"] for task in listed}
        except (OSError, LookupError, TypeError) as error:
            raise ProtocolError(
                f"url: no Daywork server with {env} answers ({type(error).__name__}). "
                "A model's endpoint goes in API_BASE_URL"
            ) from None
        for task, version in plan.tasks.items():
            if task.startswith(f"{env}/") and served.get(task) != version:
                raise ProtocolError(f"url: the server does not have version {version} of {task}")


def _play_the_rest(work: Work, run: RunFolder, scale: Scale) -> None:
    ledger = run.ledger

    def may_go_on(_: object) -> bool:
        return not (ledger and ledger.reason_to_stop)

    def play_rounds() -> Generator[Played, None, None]:
        for plan, jobs in takewhile(may_go_on, rounds(work.plan, run.outcomes)):
            of_round = replace(work, plan=plan)
            yield from play_all(of_round, takewhile(may_go_on, jobs), len(jobs), scale)

    lost = lost_in_a_row = 0
    with progress_bar() as bar, closing(play_rounds()) as batches:
        line = bar.add_task("Playing", total=len(work.plan), completed=len(run.outcomes))
        for outcomes, lines in batches:
            run.add(outcomes, lines)
            for outcome in outcomes:
                if ledger and scale.ray_address:
                    ledger.add(outcome.bill)
                lost += outcome.score is None
                lost_in_a_row = lost_in_a_row + 1 if outcome.score is None else 0
            doing = f"Playing, {lost} lost" if lost else "Playing"
            bar.update(line, advance=len(outcomes), description=doing)
            if lost_in_a_row >= MOST_LOST_IN_A_ROW and not (ledger and ledger.reason_to_stop):
                print(f"Stopped: {lost_in_a_row} episodes in a row were lost", file=sys.stderr)
                return
    if ledger and ledger.reason_to_stop and (lost or len(run.outcomes) < len(work.plan)):
        print(
            f"Stopped at {ledger.total.tokens:,} tokens: {ledger.reason_to_stop}", file=sys.stderr
        )
