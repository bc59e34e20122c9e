"""The one store of sessions, for WebSocket and HTTP alike. Only the event loop touches it."""

import secrets
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import orjson

from daywork.core.episode import NO_EPISODE, Episode
from daywork.core.errors import CapacityError, validate
from daywork.core.limits import MAX_ACTION_BYTES
from daywork.core.options import ResetOptions, takes_a_turn
from daywork.core.registry import route
from daywork.core.spec import EnvSpec
from daywork.server.faults import NoEpisode, UnknownSession
from daywork.server.parsing import parse_object
from daywork.server.settings import Settings
from daywork.server.workers import Workers

# A problem of the default size takes one slot, and a larger one more, to keep memory bounded.
STEPS_PER_SLOT = 250
SHOWN_BYTES_PER_SLOT = 16_384
TRANSCRIPT_PER_SLOT = 65_536
# HTTP callers often never close their session; this many finished episodes stay readable.
FINISHED_KEPT = 1_024


@dataclass(slots=True, eq=False)
class Session:
    # None at the root, where each reset names its environment.
    mount: EnvSpec | None
    id: str = ""
    current: Episode | None = None
    slots: int = 0
    last_used: float = 0.0
    closed: bool = False
    turns: dict[str, int] = field(default_factory=dict)

    @property
    def episode(self) -> Episode:
        if self.current is None:
            raise NoEpisode(NO_EPISODE)
        return self.current


class SessionStore:
    """A socket owns its session. An HTTP session is kept here by id until it idles out."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.workers = Workers()
        self.slots_used = 0
        # Both in order of last use.
        self._playing: OrderedDict[str, Session] = OrderedDict()
        self._finished: OrderedDict[str, Session] = OrderedDict()

    async def parse(self, text: str) -> dict[str, Any]:
        if len(text) <= MAX_ACTION_BYTES:
            return parse_object(text)
        return await self.workers.run(partial(parse_object, text), len(text))

    async def reset(self, session: Session, data: Any, request_bytes: int) -> Episode:
        """Starts an episode. If that fails, the session keeps the one it had."""
        options = validate(ResetOptions, data)
        spec, prefix = session.mount, ""
        if spec is None:
            spec, options.task_id = route(options.task_id)
            prefix = f"{spec.name}/"
        self._make_room(session, 1)
        turn = session.turns.get(spec.name, 0)
        build = partial(Episode, spec, options, turn, prefix)
        if options.config or options.instance or options.replay:
            episode, slots = await self.workers.run(
                lambda: _with_slots(build(), options), request_bytes
            )
        else:
            episode, slots = build(), 1
        if session.closed:
            raise UnknownSession("session_id: this session was closed meanwhile")
        self._make_room(session, slots)
        self.slots_used += slots - session.slots
        session.current, session.slots = episode, slots
        session.turns[spec.name] = turn + takes_a_turn(options)
        return episode

    def _make_room(self, session: Session, slots: int) -> None:
        self.expire()
        # Finished episodes are closed to make room. One in play never is.
        while self.slots_used - session.slots + slots > self.settings.max_sessions:
            oldest = next((each for each in self._finished.values() if each is not session), None)
            if oldest is None:
                raise CapacityError(
                    f"the server is at capacity: this episode needs {slots} of its "
                    f"{self.settings.max_sessions} sessions and {self.slots_used} are in use"
                )
            self.close(oldest)

    def expire(self) -> None:
        cutoff = time.monotonic() - self.settings.idle_timeout_s
        for sessions in (self._playing, self._finished):
            while sessions and (oldest := next(iter(sessions.values()))).last_used < cutoff:
                self.close(oldest)

    def close(self, session: Session) -> None:
        self._unlist(session)
        self.slots_used -= session.slots
        session.current, session.slots, session.closed = None, 0, True

    def keep(self, session: Session) -> None:
        """Marks an HTTP session as just used, giving it an id the first time."""
        self._unlist(session)
        session.id = session.id or secrets.token_urlsafe(18)
        session.last_used = time.monotonic()
        (self._finished if session.episode.done else self._playing)[session.id] = session
        if len(self._finished) > FINISHED_KEPT:
            self.close(next(iter(self._finished.values())))

    def find(self, session_id: str, mount: EnvSpec | None) -> Session:
        self.expire()
        session = self._playing.get(session_id) or self._finished.get(session_id)
        if session is None or session.mount is not mount:
            raise UnknownSession(
                "session_id: no such session here; it may have expired. "
                "POST /reset without it, with `replay` to resume"
            )
        self.keep(session)
        return session

    def _unlist(self, session: Session) -> None:
        self._playing.pop(session.id, None)
        self._finished.pop(session.id, None)


def _with_slots(episode: Episode, options: ResetOptions) -> tuple[Episode, int]:
    slots = 1 + len(episode.observation()["text"]) // TRANSCRIPT_PER_SLOT
    # An episode resumed at the default size must fit the one slot that it had.
    if options.config or options.instance:
        shown = len(orjson.dumps(episode.game.fields()))
        slots += max(episode.game.max_steps // STEPS_PER_SLOT, shown // SHOWN_BYTES_PER_SLOT)
    return episode, slots
