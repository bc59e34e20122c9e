"""All that a run has paid for, lost and interrupted episodes included, and its token limit."""

from dataclasses import asdict
from pathlib import Path
from threading import Lock

from pydantic import TypeAdapter, ValidationError

from daywork.agents.bill import Bill
from daywork.core.errors import ProtocolError
from daywork.evaluation.runs import EPISODES_FILE, encode, read_episodes
from daywork.files.saving import replace_file

BILL_FILE = "bill.jsonl"
_BILL = TypeAdapter(Bill)


class TokenLimit(Exception):
    """The episode is lost, and is played again when the run is resumed."""


class Ledger:
    """Open it before the run's lost episodes are dropped, and only while the folder is locked."""

    def __init__(self, folder: Path) -> None:
        self._file, self._lock = folder / BILL_FILE, Lock()
        self.most_tokens: int | None = None
        self.total = Bill()
        if self._file.exists():
            self.total = self._read()
        elif (folder / EPISODES_FILE).exists():
            self.total = sum(map(Bill.of, read_episodes(folder)), Bill())
        replace_file(self._file, [encode(asdict(self.total))])

    def _read(self) -> Bill:
        # What follows the last line break was torn by a kill.
        lines = self._file.read_bytes().split(b"\n")[:-1]
        try:
            return sum(map(_BILL.validate_json, lines), Bill())
        except ValidationError:
            raise ProtocolError(f"{self._file} is not a run's bill") from None

    def add(self, bill: Bill) -> None:
        with self._lock, self._file.open("ab") as file:
            file.write(encode(asdict(bill)))
            self.total += bill

    @property
    def reason_to_stop(self) -> str | None:
        if self.most_tokens is None:
            return None
        if self.total.requests and not self.total.tokens:
            return "the endpoint counts no tokens, so --max-total-tokens cannot be kept"
        if self.total.tokens >= self.most_tokens:
            return "the run has reached --max-total-tokens; raise it to go on"
        return None

    def check(self) -> None:
        if reason := self.reason_to_stop:
            raise TokenLimit(reason)
