"""The HTTP client: the same calls as the WebSocket client's, on `requests`."""

import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import orjson
import requests
from openenv.core.client_types import StepResult
from openenv.core.env_server.types import WSErrorCode

from daywork.client import wire
from daywork.client.recovery import DEFAULT_PATIENCE_S, RecoveringClient
from daywork.core.episode import NO_EPISODE
from daywork.core.errors import ProtocolError
from daywork.core.models import DayworkState

# A proxy hashes this header to keep one client on one replica.
AFFINITY_HEADER = "X-Daywork-Client"
_METHODS = {"reset": "POST", "step": "POST", "state": "GET", "session": "DELETE"}
_CLOSE_TIMEOUT_S = 2.0


class HttpClient(RecoveringClient):
    """Plays `env` at its mount, or with no `env` any task at the root.

    When a call goes unanswered it tries for `patience_s` to carry on in a new session.
    """

    def __init__(
        self,
        base_url: str,
        env: str | None = None,
        *,
        patience_s: float = DEFAULT_PATIENCE_S,
        message_timeout_s: float = 60.0,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(patience_s)
        self.session_id: str | None = None
        self._url = wire.env_url(base_url, env)
        self._timeout_s = message_timeout_s
        self._http = requests.Session()
        self._http.headers.update({AFFINITY_HEADER: secrets.token_hex(8), **(headers or {})})
        self._http.headers["Content-Type"] = "application/json"
        # Left to itself, `requests` works these out for each call, at twice the cost of the rest.
        self._transport: Mapping[str, Any] = self._http.merge_environment_settings(
            self._url, {}, None, None, None
        )
        self._prepared = {
            kind: self._http.prepare_request(requests.Request(method, f"{self._url}/{kind}"))
            for kind, method in _METHODS.items()
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def reset(self, **options: Any) -> StepResult[Any]:
        return wire.step_result(self._url, self._call_blocking("reset", wire.encode(options)))

    def step(self, action: Any, **unused: Any) -> StepResult[Any]:
        return wire.step_result(self._url, self._call_blocking("step", wire.encode(action)))

    def state(self) -> DayworkState:
        return DayworkState(**self._call_blocking("state") if self._history.options else {})

    def close(self) -> None:
        self._drop_session()
        self._must_replay = True
        self._http.close()

    def _call_blocking(self, kind: str, data: bytes = b"") -> Any:
        if kind != "reset" and not self._history.options:
            raise ProtocolError(NO_EPISODE)
        # This transport blocks and never suspends, so the coroutine ends without an event loop.
        try:
            self._call(kind, data).send(None)
        except StopIteration as returned:
            return returned.value

    async def _exchange(self, kind: str, data: bytes) -> dict[str, Any] | Exception:
        return self._request(kind, data, self._timeout_s)

    async def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def _drop_session(self) -> None:
        if self.session_id is not None:
            # If this fails, the server frees the session when it has been idle long enough.
            with suppress(OSError, ProtocolError):
                self._request("session", b"", _CLOSE_TIMEOUT_S)
            self.session_id = None

    def _request(self, kind: str, data: bytes, timeout_s: float) -> dict[str, Any] | Exception:
        request = self._prepared[kind].copy()
        request.prepare_body(data, None)
        request.url = f"{request.url}?session_id={self.session_id or ''}"
        adapter = self._http.get_adapter(request.url)
        response = adapter.send(request, timeout=timeout_s, **self._transport)
        is_json = response.headers.get("Content-Type") == "application/json"
        answer: dict[str, Any] = orjson.loads(response.content) if is_json else {}
        if "code" not in answer and not (response.status_code == 200 and is_json):
            # Not Daywork's answer. After a proxy's 5xx, the request may or may not have arrived.
            failure = ConnectionError if response.status_code >= 500 else ProtocolError
            raise failure(f"{self._url}/{kind} answered {response.status_code} {response.reason}")
        if response.status_code == 503 and answer["code"] == WSErrorCode.SESSION_ERROR:
            raise wire.ServerStopping(answer["detail"])
        if "code" in answer:
            return wire.error_of(answer["code"], answer["detail"])
        self.session_id = answer.get("session_id", self.session_id)
        return answer
