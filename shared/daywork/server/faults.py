"""The server's errors, each with its OpenEnv error code and HTTP status."""

import logging

from openenv.core.env_server.types import WSErrorCode

from daywork.core.errors import CapacityError, ProtocolError


class InvalidJson(ProtocolError):
    pass


class TooLarge(ProtocolError):
    pass


class UnknownMessageType(ProtocolError):
    pass


class NoEpisode(ProtocolError):
    pass


class UnknownSession(ProtocolError):
    pass


class Forbidden(ProtocolError):
    pass


class TooSlow(ProtocolError):
    pass


class HungUp(ProtocolError):
    """The caller has left, so nobody reads the reply."""


class Stopping(Exception):
    pass


_FAULTS: dict[type[Exception], tuple[int, WSErrorCode]] = {
    InvalidJson: (400, WSErrorCode.INVALID_JSON),
    UnknownMessageType: (400, WSErrorCode.UNKNOWN_TYPE),
    NoEpisode: (400, WSErrorCode.SESSION_ERROR),
    Forbidden: (403, WSErrorCode.VALIDATION_ERROR),
    UnknownSession: (404, WSErrorCode.SESSION_ERROR),
    TooSlow: (408, WSErrorCode.VALIDATION_ERROR),
    TooLarge: (413, WSErrorCode.VALIDATION_ERROR),
    ProtocolError: (422, WSErrorCode.VALIDATION_ERROR),
    Stopping: (503, WSErrorCode.SESSION_ERROR),
    CapacityError: (503, WSErrorCode.CAPACITY_REACHED),
}


def describe(error: Exception) -> tuple[int, str, str]:
    """The HTTP status, the code and the message."""
    for kind, (status, code) in _FAULTS.items():
        if isinstance(error, kind):
            return status, code.value, str(error)
    logging.getLogger("uvicorn.error").error("A request failed", exc_info=error)
    return 500, WSErrorCode.EXECUTION_ERROR.value, "internal error; the server's log has the cause"
