"""`daywork eval`."""

import argparse
import json
import math
import sys
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from daywork import cli
from daywork.agents.settings import DEFAULT_CONCURRENCY, LlmSettings
from daywork.cli.problem import add_problem_option, problem_options
from daywork.tools.prompt import SYSTEM_PROMPT


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--agent", required=True, help="random, greedy, heuristic, oracle, llm or module:callable")
    add("--env", help="only this environment")
    add("--task", help="only this task")
    add(
        "--level",
        type=level_or_auto,
        metavar="N|auto",
        help="1 to 10, or auto for a rating; with no --task, it selects the ladder tasks",
    )
    add("--split", default="test", help="train, validation or test (default: %(default)s)")
    add(
        "--episodes",
        type=cli.at_least(1),
        metavar="N",
        help="seeds 0 to N-1 (default: 100, or 30 with --level auto)",
    )
    add("--rollouts", type=cli.at_least(1), default=1, metavar="K", help="plays of each seed")
    add("--config", type=cli.json_object, metavar="JSON", help="the task's size and difficulty")
    add("--out", type=Path, metavar="DIR", help="the run folder (default: under .daywork/runs)")
    add("--resume", action="store_true", help="go on with a run of your own, unchanged agent")
    add("--json", action="store_true", help="print the figures as JSON, not as a table")
    add_problem_option(parser)

    add = parser.add_argument_group("where to play").add_argument
    add("--workers", type=cli.at_least(1), metavar="N", help="most processes (default: the cores)")
    add("--url", help="play on this Daywork server; it is not the model's endpoint")
    add("--ray", metavar="ADDRESS", help="play on this running Ray cluster, or `auto`")
    add(
        "--concurrency",
        type=cli.at_least(1),
        default=DEFAULT_CONCURRENCY,
        metavar="N",
        help="episodes at once, with llm or --url (default: %(default)s)",
    )
    _add_llm_options(parser)


def _add_llm_options(parser: argparse.ArgumentParser) -> None:
    """Each is stored under the name of its setting, and only if it is given."""
    group = parser.add_argument_group(
        "the llm agent",
        "The endpoint is $API_BASE_URL, or else the provider of the key that is set. $API_KEY is "
        "sent to any endpoint, and so is an $HF_TOKEN that does not begin with hf_. Hugging "
        "Face's tokens go only to Hugging Face, and $OPENAI_API_KEY only to OpenAI or "
        "$OPENAI_BASE_URL.",
    )

    def add(flag: str, about: str, setting: str = "", **more: Any) -> None:
        setting = setting or flag.removeprefix("--").replace("-", "_")
        default = getattr(LlmSettings, setting, None)
        if default is not None and default != SYSTEM_PROMPT:
            about += f" (default: {default})"
        group.add_argument(flag, dest=setting, default=argparse.SUPPRESS, help=about, **more)

    add("--model", "the model's name (default: $MODEL_NAME)")
    add("--temperature", "of sampling", type=temperature, metavar="T")
    add("--max-tokens", "the longest reply", type=cli.at_least(1), metavar="N")
    add(
        "--max-total-tokens",
        "stop the run here; raise it to go on",
        type=cli.at_least(1),
        metavar="N",
    )
    add("--reasoning-effort", "such as low, medium or high", metavar="LEVEL")
    add("--system-prompt", "in place of ours", metavar="TEXT")
    add("--on-overflow", "end the episode, or forget the oldest turns", choices=("end", "trim"))
    add(
        "--extra-body",
        "more fields for each request; a null removes one",
        type=cli.json_object,
        metavar="JSON",
    )
    add("--retries", "of a failed request", type=cli.at_least(0), metavar="N")
    add("--timeout", "of one request", "timeout_s", type=cli.at_least(1), metavar="SECONDS")


def run(args: argparse.Namespace) -> int:
    from daywork.agents.lookup import get_agent
    from daywork.evaluation.evaluate import evaluate
    from daywork.evaluation.plan import make_plan
    from daywork.evaluation.scale import Scale
    from daywork.evaluation.tables import cautions, print_grid, remarks, score_grid

    options = {"level": args.level, "config": args.config, **problem_options(args)}
    plan = make_plan(
        args.env,
        args.task,
        split=args.split,
        episodes=args.episodes,
        rollouts=args.rollouts,
        options=options,
    )
    agent = get_agent(args.agent, **_llm_settings(args))
    scale = Scale(args.workers, args.concurrency, args.ray)
    summary = evaluate(
        agent,
        plan,
        args.out,
        url=args.url,
        scale=scale,
        resume=args.resume,
        max_total_tokens=getattr(args, "max_total_tokens", None),
    )
    if args.json:
        print(json.dumps(asdict(summary)))
    else:
        print_grid(score_grid(summary), [*cautions(summary), *remarks(summary)])
    return 0 if summary.complete else 1


def _llm_settings(args: argparse.Namespace) -> dict[str, Any]:
    from daywork.core.errors import ProtocolError

    given = {
        each.name: getattr(args, each.name) for each in fields(LlmSettings) if each.name in args
    }
    if given and args.agent != "llm":
        raise ProtocolError(f"{', '.join(given)}: only for --agent llm")
    if ours := given.get("extra_body", {}).keys() & {"model", "messages", "tools", "stream"}:
        raise ProtocolError(f"extra_body: cannot set {', '.join(sorted(ours))}")
    if args.agent == "llm" and args.rollouts > 1 and "temperature" not in given:
        print(
            "At temperature 0 the rollouts will hardly differ; see --temperature", file=sys.stderr
        )
    return given


def level_or_auto(text: str) -> int | str:
    try:
        return text if text == "auto" else cli.level(text)
    except argparse.ArgumentTypeError as error:
        raise argparse.ArgumentTypeError(f"{error}, or auto") from None


def temperature(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return float(text)
