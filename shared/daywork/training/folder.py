"""A training folder: one writer, one set of settings, and the checkpoint to go on from."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from daywork.core.errors import ProtocolError
from daywork.files.saving import replace_file

SETTINGS_FILE = "training.json"
LOCK_FILE = ".lock"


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
    changed = [f"{key} was {held.get(key)}" for key in settings if held.get(key) != settings[key]]
    if changed:
        raise ProtocolError(
            f"{folder} was trained with other settings: {'; '.join(changed)}. Choose another --out"
        )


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
