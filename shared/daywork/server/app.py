"""Assembles the app."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.types import Receive, Scope, Send

from daywork.core.episode import Episode
from daywork.core.errors import CapacityError, ProtocolError
from daywork.core.options import ResetOptions
from daywork.core.registry import all_specs, env_names
from daywork.server.baseline import add_baseline_route
from daywork.server.chat import add_chat_route
from daywork.server.episode_routes import add_episode_routes
from daywork.server.http import AnswerWhenStopping, fault_reply
from daywork.server.info_routes import add_info_routes
from daywork.server.pages import add_pages
from daywork.server.sessions import SessionStore
from daywork.server.settings import Settings
from daywork.server.site import Site
from daywork.server.socket import SocketEndpoint
from daywork.server.task_api import add_task_api
from daywork.server.uploads import Uploads


class _App(FastAPI):
    """Sockets skip the middleware, whose frames would stay in memory while each is open."""

    sockets: dict[str, SocketEndpoint]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        endpoint = None
        if scope["type"] == "websocket":
            endpoint = self.sockets.get(scope["path"].removeprefix(scope.get("root_path", "")))
        await (endpoint or super().__call__)(scope, receive, send)


def create_server(settings: Settings | None = None) -> FastAPI:
    store = SessionStore(settings or Settings())
    root = _site_app(Site(None), store)
    root.state.store, root.state.uploads = store, Uploads()
    root.add_middleware(AnswerWhenStopping)

    @root.get("/list_environments", tags=["Task API"])
    async def list_environments() -> list[str]:
        """The mounts. Each has the rest of the Task API."""
        return env_names()

    for spec in all_specs():
        # A server whose resets fail must not start and pass its health check.
        Episode(spec, ResetOptions(seed=0))
        app = _site_app(Site(spec), store)
        app.state.uploads = root.state.uploads
        add_task_api(app, spec)
        root.mount(f"/{spec.name}", app)
        root.sockets[f"/{spec.name}/ws"] = app.sockets["/ws"]
    return root


def _site_app(site: Site, store: SessionStore) -> _App:
    app = _App(
        title=f"Daywork: {site.name}" if site.mount else "Daywork",
        description=f"{site.description}\n\nReset first, then step. The same episodes are served "
        "over WebSocket at `ws`, and for people on the [web page](web).",
        version=version("daywork"),
        docs_url=None,
        redoc_url=None,
    )
    for fault in (ProtocolError, CapacityError, RequestValidationError):
        app.add_exception_handler(fault, fault_reply)
    app.sockets = {"/ws": SocketEndpoint(store, site.mount)}
    add_episode_routes(app, site, store)
    add_chat_route(app, site.mount, store)
    add_info_routes(app, site, store)
    add_baseline_route(app, site, store.settings)
    add_pages(app, site)
    return app
