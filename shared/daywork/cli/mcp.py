"""`daywork mcp`."""

import argparse
from pathlib import Path

from daywork import cli
from daywork.cli import json_object


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--env", required=True, help="the environment")
    add("--task", help="default: the environment's own")
    add("--level", type=cli.level, metavar="N", help="1 to 10; the default task is then a ladder")
    add("--seed", type=cli.at_least(0), metavar="N", help="default: drawn; with --out, the next")
    add("--split", help="train, validation or test (default: train; with --out, test)")
    add("--config", type=json_object, metavar="JSON", help="the task's size and difficulty")
    add("--out", type=Path, metavar="DIR", help="record the episode in this run folder")
    add("--agent", metavar="NAME", help="what the run calls the host's agent (default: mcp)")


def run(args: argparse.Namespace) -> int:
    from daywork.core.errors import ProtocolError
    from daywork.core.registry import get_spec, select_tasks
    from daywork.evaluation.hosted import AGENT, HostedRun
    from daywork.tools.mcp_stdio import serve_episode
    from daywork.tools.session import ToolSession

    task_id = args.task and args.task.removeprefix(f"{args.env}/")
    if args.level:
        task_id = select_tasks(args.env, task_id, ladders=True)[0][1].id
    options = {"level": args.level, "config": args.config}
    if args.out:
        task_id = task_id or get_spec(args.env).default_tasks[0]
        name, split = args.agent or AGENT, args.split or "test"
        hosted = HostedRun(args.out, name, args.env, task_id, split, options)
        with hosted.episode(args.seed) as session:
            serve_episode(session, hosted.save)
        return 0
    if args.agent:
        raise ProtocolError("agent: it names the agent of a run; give --out too")
    options |= {"task_id": task_id, "seed": args.seed, "split": args.split}
    serve_episode(ToolSession(args.env, **options))
    return 0
