"""A large episode as its options and actions, from which it can be built again."""

import asyncio
import zlib
from typing import Any

import orjson

from daywork.core.episode import Episode
from daywork.core.errors import validate
from daywork.core.models import DayworkAction
from daywork.core.options import ResetOptions
from daywork.server.workers import Check

# Actions are compressed this many bytes at a time, so that no step pays for many.
_PIECE_BYTES = 16_384


class Packed:
    """Stops being `complete`, and frees its bytes, once it holds more than `max_bytes`."""

    def __init__(self, episode: Episode, options: ResetOptions, max_bytes: int) -> None:
        self.spec = episode.spec
        self.complete = True
        # Requests that find the episode packed share one rebuild.
        self.rebuilding = asyncio.Lock()
        self._prefix = episode.task_id.removesuffix(episode.task.id)
        self._max_bytes = max_bytes
        self._pieces: list[bytes] = []
        self._recent = bytearray()
        self.size = 0
        self._add_piece(orjson.dumps(vars(options) | {"seed": episode.seed}))

    def add(self, action: Any) -> None:
        if not self.complete:
            return
        self._recent += orjson.dumps(action, DayworkAction.as_json, orjson.OPT_APPEND_NEWLINE)
        if len(self._recent) > _PIECE_BYTES:
            self._add_piece(bytes(self._recent))
            self._recent.clear()

    def _add_piece(self, data: bytes) -> None:
        self._pieces.append(zlib.compress(data, 1))
        self.size += len(self._pieces[-1])
        if self.size > self._max_bytes:
            self.complete, self._pieces = False, []

    def rebuild(self, check: Check) -> Episode:
        pieces = map(zlib.decompress, self._pieces)
        options = validate(ResetOptions, orjson.loads(next(pieces)))
        episode = Episode(self.spec, options, 0, self._prefix, check)
        # Not as `replay`, which would change the last observation's text and reward.
        for source in pieces, [bytes(self._recent)]:
            for piece in source:
                for line in piece.splitlines():
                    check()
                    episode.play(validate(self.spec.action_model, orjson.loads(line)))
        episode.on_step = self.add
        return episode
