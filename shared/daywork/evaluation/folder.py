"""Writes a run folder: one writer at a time, one set of settings, each episode once."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from daywork.core.errors import ProtocolError
from daywork.evaluation.ledger import Ledger
from daywork.evaluation.plan import digest
from daywork.evaluation.report import REPORT_FILE
from daywork.evaluation.runs import (
    EPISODES_FILE,
    UNNAMED_REWARD,
    Job,
    Outcome,
    encode,
    outcome_of,
    read_episodes,
)
from daywork.files.saving import replace_file
from daywork.recording import RELEASE

DEFAULT_PARENT = Path(".daywork/runs")
SETTINGS_FILE = "run.json"
ADVICE = "Choose another folder with --out"
# More of these only adds episodes; it changes none that was played.
_MAY_GROW = ("episodes", "rollouts")
_MOST_CHARACTERS_SHOWN = 120


class RunFolder:
    """A folder that this process alone writes. `outcomes` mirrors its file."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self._file = path / EPISODES_FILE
        self.outcomes: dict[Job, Outcome] = {}
        check_settings(path, settings)
        write_settings(path, settings)
        self.ledger = Ledger(path) if settings.get("agent") == "llm" else None
        self._file.touch()
        replace_file(self._file, self._lines_worth_keeping())

    def _lines_worth_keeping(self) -> Iterator[bytes]:
        """Lost episodes and a torn last line go, since they are about to be played again."""
        for record in read_episodes(self._file):
            outcome = outcome_of(record)
            if outcome.score is not None and outcome.job not in self.outcomes:
                self.outcomes[outcome.job] = outcome
                yield encode(record)

    def add(self, outcomes: list[Outcome], lines: bytes) -> None:
        with self._file.open("ab") as file:
            file.write(lines)
        self.outcomes.update((outcome.job, outcome) for outcome in outcomes)


def write_settings(path: Path, settings: dict[str, Any]) -> None:
    """`daywork` stays the release that began the run. Format 1 named none."""
    held = stored_settings(path) or {"daywork": RELEASE}
    release = {"daywork": held["daywork"]} if "daywork" in held else {}
    replace_file(path / SETTINGS_FILE, [json.dumps(release | settings, indent=2).encode(), b"\n"])


@contextmanager
def open_run(path: Path, settings: dict[str, Any]) -> Iterator[RunFolder]:
    path.mkdir(parents=True, exist_ok=True)
    try:
        # The system frees the lock when its holder dies, however that happens.
        held = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout:
        raise ProtocolError(f"another run is writing {path}") from None
    with held:
        yield RunFolder(path, settings)


def default_folder(label: str, settings: dict[str, Any], size: int, resume: bool) -> Path:
    """The unfinished run of these settings if it may be resumed, or else a new folder.

    A finished run is not reused: the agent's code or the model's weights may have changed.
    """
    stem = f"{re.sub(r'[^A-Za-z0-9.]+', '-', label)[-60:].strip('.-')}-{digest(settings)[:6]}"
    number = 1
    while (DEFAULT_PARENT / f"{stem}-{number + 1}").exists():
        number += 1
    latest = DEFAULT_PARENT / f"{stem}-{number}"
    if latest.exists() and (not resume or scored_in(latest) >= size):
        number += 1
    return DEFAULT_PARENT / f"{stem}-{number}"


def scored_in(path: Path) -> int:
    if not (path / EPISODES_FILE).exists():
        return 0
    return sum(record["score"] is not None for record in read_episodes(path))


def stored_settings(path: Path) -> dict[str, Any] | None:
    if not (path / SETTINGS_FILE).exists():
        return None
    try:
        held = dict(json.loads((path / SETTINGS_FILE).read_bytes()))
        held["tasks"] = {task: int(version) for task, version in held["tasks"].items()}
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ProtocolError(f"{path / SETTINGS_FILE} is not a run's settings. {ADVICE}") from None
    return held


def check_settings(path: Path, settings: dict[str, Any]) -> None:
    if (held := stored_settings(path)) is None:
        for name in (EPISODES_FILE, REPORT_FILE):
            if (path / name).exists():
                raise ProtocolError(f"{path} has {name} but no {SETTINGS_FILE}. {ADVICE}")
        return
    if "reward" in settings:
        held.setdefault("reward", UNNAMED_REWARD)
    differences = [
        f"{name} is {_shown(held.get(name))} there and {_shown(settings.get(name))} here"
        for name in held | settings
        if name != "daywork" and not _continues(name, held.get(name), settings.get(name))
    ]
    if differences:
        raise ProtocolError(
            f"{path} holds a run with other settings: {'; '.join(differences)}. {ADVICE}"
        )


def _continues(name: str, old: Any, new: Any) -> bool:
    return bool(old <= new if name in _MAY_GROW and isinstance(old, int) else old == new)


def _shown(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= _MOST_CHARACTERS_SHOWN else f"{text[:_MOST_CHARACTERS_SHOWN]}…"
