"""`inference.py`: every task once, through a server, in the convention's log format."""

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack

from daywork import cli
from daywork.cli.problem import add_problem_option, problem_options

# The convention allows 20 minutes in all.
TIME_LIMIT_S = 19 * 60


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Play every task once and print the scores.")
    parser.add_argument("--env", help="only this environment")
    parser.add_argument("--task", help="only this task")
    cli.add_level_option(parser)
    parser.add_argument(
        "--agent",
        help="random, greedy, heuristic, oracle, llm or module:callable (default: llm if a key "
        "is set, else greedy)",
    )
    parser.add_argument("--model", help="the llm agent's model (default: $MODEL_NAME)")
    parser.add_argument("--seed", type=cli.at_least(0), default=42, help="default: %(default)s")
    parser.add_argument("--url", help="a running server (default: start one on loopback)")
    add_problem_option(parser)
    return cli.run_command(run, parser.parse_args(argv))


def run(args: argparse.Namespace) -> int:
    from daywork.agents.endpoint import key_variable
    from daywork.agents.lookup import get_agent
    from daywork.core.registry import select_tasks
    from daywork.evaluation.plan import make_plan
    from daywork.inference import LoggedEpisode, print_scores
    from daywork.server.process import local_server

    deadline = time.monotonic() + TIME_LIMIT_S
    options = problem_options(args)
    if args.level:
        options = make_plan(args.env, args.task, options=options | {"level": args.level}).options
    tasks = select_tasks(args.env, args.task, ladders=bool(args.level))
    default_agent = "llm" if key_variable() or args.model else "greedy"
    agent = get_agent(args.agent or default_agent, model=args.model)
    with ExitStack() as stack:
        url = args.url
        if url is None and not agent.in_process_only:
            url = stack.enter_context(local_server())
        print(f"Playing {agent.label} {f'through {url}' if url else 'in process'}", file=sys.stderr)
        episodes = [LoggedEpisode(url, agent, *task, args.seed, options) for task in tasks]
        records = [episode.print_log(deadline) for episode in episodes]
    print_scores(records)
    return 1 if any(record["error"] for record in records) else 0
