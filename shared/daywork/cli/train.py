"""`daywork train`."""

import argparse
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from daywork.cli import json_object
from daywork.core.errors import ProtocolError, validate
from daywork.evaluation.plan import digest
from daywork.training.settings import MAY_CHANGE, Settings

DEFAULT_PARENT = Path(".daywork/training")
_TRAIN_EXTRA = ("torch", "transformers", "trl", "peft", "datasets", "accelerate", "matplotlib")
# The libraries read these as they are imported.
_NO_TELEMETRY = ("HF_HUB_DISABLE_TELEMETRY", "UNSLOTH_DISABLE_STATISTICS")


def configure(parser: argparse.ArgumentParser) -> None:
    for name, field in Settings.model_fields.items():
        options: dict[str, Any] = {"help": field.description, "required": field.is_required()}
        if field.default is False:
            options["action"] = "store_true"
        elif name == "config":
            options["type"] = json_object
        elif field.default and not field.is_required():
            options["help"] += f" (default: {field.default})"
        parser.add_argument(f"--{name.replace('_', '-')}", default=None, **options)
    parser.add_argument("--out", type=Path, help=f"the folder (default: under {DEFAULT_PARENT})")


def run(args: argparse.Namespace) -> int:
    from daywork.evaluation.tables import print_grid
    from daywork.training.folder import claim, default_folder

    settings = read_settings(args)
    fixed = _what_decides_the_run(settings)
    _prepare_libraries(settings)
    folder = args.out or default_folder(DEFAULT_PARENT, fixed)
    with claim(folder, fixed):
        print(f"Training in {folder}", file=sys.stderr)
        if settings.unsloth:
            # It patches TRL and Transformers, so it must come before them.
            import_module("unsloth")
        from daywork.training.recipe import train

        results = train(settings, folder)
    print_grid(results.grid(), [f"Adapter: {folder / 'adapter'}", f"Curve: {folder / 'curve.png'}"])
    return 0


def read_settings(args: argparse.Namespace) -> Settings:
    given = {name: getattr(args, name) for name in Settings.model_fields}
    return validate(Settings, {name: value for name, value in given.items() if value is not None})


def _what_decides_the_run(settings: Settings) -> dict[str, Any]:
    """Reading it also checks the tasks and the data, before minutes go into loading a model."""
    from daywork.training.warm_data import from_file

    tasks = settings.plan("train", settings.warm_episodes).tasks
    settings.at_level(settings.eval_level).plan(settings.eval_split, settings.eval_episodes)
    return settings.model_dump(mode="json", exclude=MAY_CHANGE) | {
        "tasks": tasks,
        "warm_data": digest(from_file(settings.warm_data)) if settings.warm_data else None,
    }


def _prepare_libraries(settings: Settings) -> None:
    needed = dict.fromkeys(_TRAIN_EXTRA, "Daywork's `train` extra")
    if settings.load_in_4bit:
        needed["bitsandbytes"] = "it for --load-in-4bit"
    if settings.unsloth:
        needed["unsloth"] = "it for --unsloth"
    for package, what in needed.items():
        if find_spec(package) is None:
            raise ProtocolError(f"{package} is missing; install {what}")
    os.environ.update(dict.fromkeys((*_NO_TELEMETRY, "TRL_EXPERIMENTAL_SILENCE"), "1"))
    # TRL refuses to run when one process sees several GPUs.
    os.environ.setdefault("CUDA_VISIBLE_DEVICES", "0")
