"""The one store of sessions, for WebSocket and HTTP alike. Only the event loop touches it."""

import secrets
import time
from collections import OrderedDict
from collections.abc import Iterable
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
from daywork.server.packed import Packed
from daywork.server.parsing import parse_object
from daywork.server.settings import Settings
from daywork.server.workers import Hangup, Kind, Workers

# A problem of the default size takes one slot, and a larger one more, to keep memory bounded.
STEPS_PER_SLOT = 250
SHOWN_BYTES_PER_SLOT = 16_384
TRANSCRIPT_PER_SLOT = 65_536
PACKED_BYTES_PER_SLOT = 65_536
# HTTP callers often never close their session; this many finished episodes stay readable.
FINISHED_KEPT = 1_024
_CLOSED_MEANWHILE = "session_id: this session was closed meanwhile"


@dataclass(slots=True, eq=False)
class Session:
    # None at the root, where each reset names its environment.
    mount: EnvSpec | None
    id: str = ""
    current: Episode | None = None
    # Only a large episode has this. When its room is needed, it is all that is kept.
    packed: Packed | None = None
    # The slots held now, and those that the episode needs when it is built.
    slots: int = 0
    built_slots: int = 0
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
        # The built episodes that can be packed, of sockets too, in order of last use.
        self._large: OrderedDict[Session, None] = OrderedDict()

    async def parse(self, text: str, hangup: Hangup) -> dict[str, Any]:
        if len(text) <= MAX_ACTION_BYTES:
            return parse_object(text)
        return await self.workers.run(lambda _: parse_object(text), Kind.PARSE, hangup, len(text))

    async def reset(
        self, session: Session, data: Any, request_bytes: int, hangup: Hangup
    ) -> Episode:
        """Starts an episode. If that fails, the session keeps the one it had."""
        options = validate(ResetOptions, data)
        spec, prefix = session.mount, ""
        if spec is None:
            spec, options.task_id = route(options.task_id)
            prefix = f"{spec.name}/"
        self._make_room(session, 1)
        turn = session.turns.get(spec.name, 0)
        build = partial(Episode, spec, options, turn, prefix)
        if kind := _kind_of_work(options, request_bytes):
            episode, slots, packed = await self.workers.run(
                lambda check: _measured(build(check), options), kind, hangup, request_bytes
            )
        else:
            episode, slots, packed = build(), 1, None
        if session.closed:
            raise UnknownSession(_CLOSED_MEANWHILE)
        self._make_room(session, slots)
        session.packed, session.built_slots = packed, slots
        self._install(session, episode)
        session.turns[spec.name] = turn + takes_a_turn(options)
        return episode

    async def rebuild(self, session: Session, hangup: Hangup) -> None:
        """Builds the episode if it is packed. It stays built until the caller next awaits."""
        while session.current is None and (packed := session.packed):
            async with packed.rebuilding:
                if session.current or session.packed is not packed:
                    continue
                episode = await self.workers.run(packed.rebuild, Kind.REBUILT, hangup)
                if session.packed is packed:
                    # An episode in play goes on even on a full server, which it alone may overfill.
                    if not self._free(session, session.built_slots):
                        self._make_room(session, 0)
                    self._install(session, episode)
        if session.closed:
            raise UnknownSession(_CLOSED_MEANWHILE)
        if session in self._large:
            self._large.move_to_end(session)

    def _install(self, session: Session, episode: Episode) -> None:
        self._hold(session, session.built_slots)
        session.current = episode
        if session.packed:
            self._large[session] = None

    def _hold(self, session: Session, slots: int) -> None:
        self._large.pop(session, None)
        self.slots_used += slots - session.slots
        session.slots = slots

    def _make_room(self, session: Session, slots: int) -> None:
        self.expire()
        if slots > self.settings.max_sessions or not self._free(session, slots):
            raise CapacityError(
                f"the server is at capacity: this episode needs {slots or session.built_slots} "
                f"of its {self.settings.max_sessions} sessions and {self.slots_used} are in use"
            )

    def _free(self, session: Session, slots: int) -> bool:
        """Closes finished episodes, then packs large ones. One in play is never closed."""
        while self.slots_used - session.slots + slots > self.settings.max_sessions:
            if other := _first_other(self._finished.values(), session):
                self.close(other)
            elif other := _first_other(self._large, session):
                self._pack(other)
            else:
                return False
        return True

    def _pack(self, session: Session) -> None:
        del self._large[session]
        if session.packed and session.packed.complete:
            self._hold(session, 1 + session.packed.size // PACKED_BYTES_PER_SLOT)
            session.current = None

    def expire(self) -> None:
        cutoff = time.monotonic() - self.settings.idle_timeout_s
        for sessions in (self._playing, self._finished):
            while sessions and (oldest := next(iter(sessions.values()))).last_used < cutoff:
                self.close(oldest)

    def close(self, session: Session) -> None:
        self._unlist(session)
        self._hold(session, 0)
        session.current, session.packed, session.closed = None, None, True

    def open(self, mount: EnvSpec | None) -> Session:
        """An HTTP session with no episode yet. It holds a slot, so their number is bounded."""
        session = Session(mount, built_slots=1)
        self._make_room(session, 1)
        self._hold(session, 1)
        self.keep(session)
        return session

    def keep(self, session: Session) -> None:
        """Marks an HTTP session as just used, giving it an id the first time."""
        self._unlist(session)
        session.id = session.id or secrets.token_urlsafe(18)
        session.last_used = time.monotonic()
        done = session.current and session.current.done
        (self._finished if done else self._playing)[session.id] = session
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


def _first_other(sessions: Iterable[Session], session: Session) -> Session | None:
    return next((each for each in sessions if each is not session), None)


def _sets_size(options: ResetOptions) -> bool:
    """Whether the problem may be larger, and slower to build, than the task's default."""
    return bool(options.level or options.config or options.instance)


def _kind_of_work(options: ResetOptions, request_bytes: int) -> Kind | None:
    """The queue for this reset, or None if it is quick enough for the event loop."""
    if _sets_size(options) or request_bytes > MAX_ACTION_BYTES:
        return Kind.RESUMED if options.replay else Kind.NEW
    return Kind.SMALL if options.replay else None


def _measured(episode: Episode, options: ResetOptions) -> tuple[Episode, int, Packed | None]:
    slots = 1 + len(episode.observation()["text"]) // TRANSCRIPT_PER_SLOT
    # An episode resumed at the default size must fit the one slot that it had.
    if _sets_size(options):
        shown = len(orjson.dumps(episode.game.fields()))
        slots += max(episode.game.max_steps // STEPS_PER_SLOT, shown // SHOWN_BYTES_PER_SLOT)
    if slots == 1:
        return episode, slots, None
    # Beyond this size, packing would free no slot.
    packed = Packed(episode, options, (slots - 1) * PACKED_BYTES_PER_SLOT - 1)
    episode.on_step = packed.add
    return episode, slots, packed
