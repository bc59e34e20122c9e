"""`daywork mcp`."""

import argparse

from daywork import cli
from daywork.cli import json_object


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--env", required=True, help="the environment")
    add("--task", help="default: the environment's own")
    add("--seed", type=cli.at_least(0), metavar="N", help="default: one is drawn")
    add("--split", help="train, validation or test (default: train)")
    add("--config", type=json_object, metavar="JSON", help="the task's size and difficulty")


def run(args: argparse.Namespace) -> int:
    from daywork.tools.mcp_stdio import serve_episode
    from daywork.tools.session import ToolSession

    task_id = args.task and args.task.removeprefix(f"{args.env}/")
    options = {"task_id": task_id, "seed": args.seed, "split": args.split, "config": args.config}
    serve_episode(ToolSession(args.env, **options))
    return 0
