"""Reads uploaded files. The server runs this module as a process of its own.

A small workbook can ask for any amount of time and memory, as by merging a billion cells, and only
a process can be stopped in the middle of that.
"""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from daywork.core.errors import ProtocolError
from daywork.core.fields import Name
from daywork.files.choice import planner_for
from daywork.files.planner import PlannedMove
from daywork.files.source import Source
from daywork.files.values import DateOrder

MAX_MEMORY_BYTES = 2**30
# The folders that hold the files. Messages name the first where several files are meant.
PROBLEM, PLAN = "your files", "your plan"


class Reading(BaseModel):
    """The options of `daywork solve`, and the user's own date and time zone."""

    model_config = ConfigDict(extra="forbid")

    local_date: date = Field(description="Stands in for `today` if the file has none either")
    timezone: ZoneInfo = Field(description="Such as Europe/London")
    env: Name | None = None
    today: date | None = None
    date_order: DateOrder | None = None
    working_days: frozenset[Annotated[int, Field(ge=0, le=6)]] | None = Field(
        default=None, min_length=1, description="0 is Monday"
    )
    default_duration: Name | None = None
    start: date | None = None
    weeks: int | None = None

    def source_at(self, path: Path) -> Source:
        given = {name: value for name, value in self if value is not None}
        return Source(path, **{k: v for k, v in given.items() if k not in ("local_date", "env")})


class Contents(BaseModel):
    env: str = ""
    instance: dict[str, Any] = {}
    moves: list[PlannedMove] = []
    notes: list[str] = []
    fault: str = ""


def read_folder(folder: Path, reading: Reading) -> Contents:
    files = sorted((folder / PROBLEM).iterdir())
    source = reading.source_at(files[0] if len(files) == 1 else folder / PROBLEM)
    plans = [reading.source_at(path) for path in (folder / PLAN).iterdir()]
    found = Contents()
    try:
        if not (isinstance(source.json, dict) and source.json.get("today")):
            source.today = source.today or reading.local_date
        spec, planner = planner_for(source, reading.env)
        instance = planner.read(source)
        unused = sorted(set(files) - source.files_used - {source.path})
        source.notes += [f"{path}: not used" for path in unused]
        found.env = spec.name
        found.instance = instance.model_dump(mode="json", exclude_defaults=True)
        found.moves = [move for plan in plans for move in planner.moves(instance, plan)]
    except ProtocolError as fault:
        found = Contents(fault=_without(folder, str(fault)))
    notes = (_without(folder, note) for each in (source, *plans) for note in each.notes)
    found.notes = list(dict.fromkeys(notes))
    return found


def _without(folder: Path, message: str) -> str:
    for parent in (folder / PROBLEM, folder / PLAN, folder):
        message = message.replace(str(parent / "_").removesuffix("_"), "")
    return message


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    reading = Reading.model_validate_json(sys.argv[2])
    sys.stdout.buffer.write(read_folder(Path(sys.argv[1]), reading).model_dump_json().encode())


if __name__ == "__main__":
    main()
