"""Daywork: OpenEnv environments about spending time well."""

from typing import TYPE_CHECKING

from daywork.core.lazy import import_after, lazy_exports

if TYPE_CHECKING:
    from daywork.client.http import HttpClient as HttpClient
    from daywork.client.websocket import Client as Client
    from daywork.core.errors import CapacityError as CapacityError
    from daywork.core.errors import ProtocolError as ProtocolError
    from daywork.core.registry import make as make
    from daywork.tools.session import ToolSession as ToolSession

__getattr__ = lazy_exports(
    CapacityError="daywork.core.errors",
    Client="daywork.client.websocket",
    HttpClient="daywork.client.http",
    ProtocolError="daywork.core.errors",
    ToolSession="daywork.tools.session",
    make="daywork.core.registry",
)

# `gymnasium.make("daywork:...")` only imports this package, which may have happened long before.
import_after("gymnasium", "daywork.frameworks.gym_ids")
