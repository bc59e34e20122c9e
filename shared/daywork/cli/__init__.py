"""The `daywork` command. Each subcommand is a module here, with `configure` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Any

from daywork.core.lazy import skip_gradio

COMMANDS = {
    "serve": "serve all environments",
    "eval": "play many episodes with an agent and report its scores",
    "audit": "check that scores and rewards are sound",
    "replay": "play a run again and compare every reward and score",
    "export": "write a run as chats to train on",
    "train": "train a model: a supervised warm start, then GRPO",
    "compare": "compare runs, problem by problem",
    "mcp": "serve one episode as tools, on standard input and output",
    "solve": "find the best plan for your own roster or task list",
    "check": "grade a plan for your own roster or task list",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="daywork", description="Daywork's environments and tools."
    )
    parser.add_argument("--version", action="version", version=f"daywork {version('daywork')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        # Only the command that was named is imported.
        if name in argv[:1]:
            module = import_module(f"daywork.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    return run_command(args.run, args)


def run_command(run: Callable[[argparse.Namespace], int], args: argparse.Namespace) -> int:
    """Runs a command; what the user can put right becomes one line and exit status 2."""
    from daywork.core.errors import ProtocolError

    skip_gradio()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A user's names may lie outside its encoding, as in a pipe on Windows.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return run(args)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ProtocolError, OSError) as error:
        about_file = (
            isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        )
        print(f"error: {about_file or error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type."""

    def integer(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be at least {lowest}")
        return int(text)

    return integer


def level(text: str) -> int:
    """An argparse type."""
    from daywork.core.task import TOP_LEVEL

    if not (text.isdecimal() and 1 <= int(text) <= TOP_LEVEL):
        raise argparse.ArgumentTypeError(f"must be from 1 to {TOP_LEVEL}")
    return int(text)


def add_level_option(parser: argparse.ArgumentParser) -> None:
    about = "1 to 10; with no --task, it selects the ladder tasks"
    parser.add_argument("--level", type=level, metavar="N", help=about)


def json_object(text: str) -> dict[str, Any]:
    """An argparse type."""
    import orjson

    try:
        found = orjson.loads(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"not JSON: {error}") from None
    if not isinstance(found, dict):
        raise argparse.ArgumentTypeError("must be a JSON object")
    return found
