"""A training folder: one writer, one set of settings, and the checkpoint to go on from."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from daywork.core.errors import ProtocolError
from daywork.evaluation.folder import stored_settings
from daywork.evaluation.plan import digest
from daywork.files.saving import replace_file
from daywork.training.settings import Settings

SETTINGS_FILE = "training.json"
LOCK_FILE = ".lock"
# Folders of 0.1.0 hold this where --episode-tokens was not given.
_FORMER_TOKEN_LIMIT = 4096


@contextmanager
def claim(folder: Path, settings: dict[str, Any]) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ProtocolError(f"another training run is writing {folder}") from None
    try:
        _check(folder, settings)
        write_json(folder / SETTINGS_FILE, settings)
        yield
    finally:
        lock.release()


def _check(folder: Path, settings: dict[str, Any]) -> None:
    # A run that failed before any result, as on a misspelt model, leaves the folder free.
    if all(path.name in (LOCK_FILE, SETTINGS_FILE) for path in folder.iterdir()):
        return
    if not (held := _reads(folder / SETTINGS_FILE)):
        raise ProtocolError(f"{folder} is not empty, and no training run. Choose another --out")
    if changed := _changes(held, settings):
        raise ProtocolError(
            f"{folder} was trained with other settings: {'; '.join(changed)}. Choose another --out"
        )
    if held["tasks"] != settings["tasks"]:
        print("Its tasks have changed, so every stage is evaluated again.", file=sys.stderr)


def _changes(held: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    """Weights can go on to a new version of a task, and to its own token limit."""
    # Folders of 0.1.0 lack this setting.
    same = {"muon": False} | held
    if set(held.get("tasks", ())) == set(settings["tasks"]):
        same["tasks"] = settings["tasks"]
    if held.get("episode_tokens") == _FORMER_TOKEN_LIMIT and settings["episode_tokens"] is None:
        same["episode_tokens"] = None
    return [f"{key} was {same.get(key)}" for key in settings if same.get(key) != settings[key]]


def default_folder(parent: Path, settings: dict[str, Any]) -> Path:
    """The folder that these settings go on with, or else a new one."""
    for file in sorted(parent.glob(f"*/{SETTINGS_FILE}")):
        if isinstance(held := _reads(file), dict) and not _changes(held, settings):
            return file.parent
    return parent / digest(settings)[:8]


def conditions(settings: Settings) -> dict[str, Any]:
    """What the held-out scores depend on, and may change while a folder is in use."""
    limit = {} if settings.episode_tokens else {"episode_tokens": settings.token_limit}
    return {"tasks": settings.plan("train", 1).tasks, **limit}


def eval_folder(folder: Path, settings: Settings) -> Path:
    """Stages are compared only under equal conditions. Runs under earlier ones are kept."""
    name = f"{settings.eval_split}-t{settings.eval_temperature:g}"
    if settings.eval_level not in (None, settings.level):
        name += f"-level{settings.eval_level}"
    runs = folder / "eval" / name
    held, now = stored_settings(runs / "base"), conditions(settings.at_level(settings.eval_level))
    if held is None or all(held.get(name) == value for name, value in now.items()):
        return runs
    return runs.with_name(f"{runs.name}-{digest(now)[:6]}")


def write_json(path: Path, data: Any) -> None:
    replace_file(path, [json.dumps(data, indent=2).encode(), b"\n"])


def last_checkpoint(folder: Path) -> Path | None:
    """The newest whole one. The trainer writes its state last, so a torn one has none to read."""
    whole = [path.parent for path in folder.glob("checkpoint-*/trainer_state.json") if _reads(path)]
    return max(whole, key=lambda path: int(path.name.rpartition("-")[2]), default=None)


def logged_steps(checkpoint: Path | None) -> list[dict[str, Any]]:
    """GRPO's log up to this checkpoint."""
    state = _reads(checkpoint / "trainer_state.json") if checkpoint else None
    return [entry for entry in state["log_history"] if "reward" in entry] if state else []


def _reads(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
