"""Uploaded files, held to their limits and read in a folder that lasts only as long as that."""

import io
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from daywork.core.errors import ProtocolError
from daywork.core.fields import Name
from daywork.files import upload
from daywork.server.faults import TooLarge
from daywork.server.workers import Check

MAX_FILES = 20
MAX_UNPACKED_BYTES = 16 * 2**20
MAX_READING_S = 20
# At four bytes a character, any file system takes it.
_MAX_NAME_LENGTH = 60
_ELSEWHERE = "`daywork solve` takes larger files"


class File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name = Field(description="It tells the format and the table, and is never a path")
    content: Base64Bytes

    @property
    def plain_name(self) -> str:
        name = re.sub(r"[^\w .()-]", "_", self.name)[-_MAX_NAME_LENGTH:].strip(" .")
        # Windows takes these for devices, in any folder.
        is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", name, re.I)
        return f"_{name}" if is_device or not name else name

    @property
    def unpacked_bytes(self) -> int:
        """A part that unpacks to more than it states is cut short, and fails its checksum."""
        with suppress(BadZipFile, ValueError, NotImplementedError):
            return sum(part.file_size for part in ZipFile(io.BytesIO(self.content)).infolist())
        return len(self.content)


class Files(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[File] = Field(min_length=1, max_length=MAX_FILES, description="The problem")
    plan: File | None = None
    reading: upload.Reading


def read_files(given: Files, check: Check) -> upload.Contents:
    folders = {upload.PROBLEM: given.files, upload.PLAN: [given.plan] if given.plan else []}
    if sum(file.unpacked_bytes for each in folders.values() for file in each) > MAX_UNPACKED_BYTES:
        raise TooLarge(f"the files unpack to over {MAX_UNPACKED_BYTES // 2**20} MiB; {_ELSEWHERE}")
    with TemporaryDirectory(prefix="daywork-") as root:
        for name, files in folders.items():
            (folder := Path(root, name)).mkdir()
            for file in files:
                if (path := folder / file.plain_name).exists():
                    raise ProtocolError(f"two of the files are called {path.name}")
                path.write_bytes(file.content)
        return _run_reader(root, given.reading, check)


def _run_reader(root: str, reading: upload.Reading, check: Check) -> upload.Contents:
    command = [sys.executable, "-P", "-m", upload.__name__, root, reading.model_dump_json()]
    # NumPy would reserve memory for each core, which counts against the reader's limit.
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    deadline = time.monotonic() + MAX_READING_S
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as reader:
        try:
            while time.monotonic() < deadline:
                check()
                with suppress(subprocess.TimeoutExpired):
                    output, _ = reader.communicate(timeout=0.1)
                    if reader.returncode:
                        raise ProtocolError("the files are damaged, or need too much memory")
                    return upload.Contents.model_validate_json(output)
        finally:
            reader.kill()
    raise TooLarge(f"the files take over {MAX_READING_S} s to read; {_ELSEWHERE}")
