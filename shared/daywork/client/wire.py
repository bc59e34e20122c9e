"""Between models and the server's JSON, the same for both transports."""

from typing import Any

import orjson
from openenv.core.client_types import StepResult
from openenv.core.env_server.types import WSErrorCode
from pydantic import BaseModel

from daywork.core.errors import CapacityError, ProtocolError
from daywork.core.limits import MAX_MESSAGE_BYTES
from daywork.core.registry import get_spec

_ENVELOPE_BYTES = 32


class SessionLost(ProtocolError):
    """The server holds no episode for this client."""


class ServerStopping(ConnectionError):
    """The server was there, so it is worth waiting for even before the first reset."""


def env_url(base_url: str, env: str | None) -> str:
    """The root, or the environment's mount, which `base_url` may already end in."""
    base_url = base_url.rstrip("/")
    if env is None:
        return base_url
    mount = f"/{get_spec(env).name}"
    has_mount = base_url.endswith(mount) and not base_url.endswith(f"/{mount}")
    return base_url if has_mount else base_url + mount


def encode(data: Any) -> bytes:
    try:
        encoded = orjson.dumps(data, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError as error:
        raise ProtocolError(f"request: cannot be sent as JSON: {error}") from None
    # The server drops a socket on an oversized frame, and retrying would not help.
    if len(encoded) > MAX_MESSAGE_BYTES - _ENVELOPE_BYTES:
        raise ProtocolError(f"request: larger than {MAX_MESSAGE_BYTES} bytes")
    return encoded


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    raise TypeError


def step_result(url: str, answer: dict[str, Any]) -> StepResult[Any]:
    """The root names the environment in `task_id`, and a mount in its `url`."""
    seen = answer["observation"]
    spec = get_spec(f"{url}/{seen['task_id']}".split("/")[-2])
    return StepResult(spec.observation_model.model_validate(seen), seen["reward"], seen["done"])


def error_of(code: str, message: str) -> Exception:
    kinds: dict[str, type[Exception]] = {
        WSErrorCode.SESSION_ERROR: SessionLost,
        WSErrorCode.CAPACITY_REACHED: CapacityError,
        WSErrorCode.EXECUTION_ERROR: RuntimeError,
    }
    return kinds.get(code, ProtocolError)(message)
