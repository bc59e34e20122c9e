"""The pages for people: `/web`, and Swagger at `/docs`.

Every address is relative, since behind a proxy the server knows neither its scheme nor its host.
"""

import mimetypes
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from daywork.core.spec import EnvSpec
from daywork.server.demo_routes import add_demo_routes
from daywork.server.file_routes import add_files_route, add_plan_route
from daywork.server.http import json_reply
from daywork.server.site import Site

# Any site may frame the pages, as a Space does: they hold nothing of a visitor's.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors *"
)
# The browser then refuses to read any string as HTML. Swagger UI needs to.
_NO_HTML_FROM_TEXT = "require-trusted-types-for 'script'"
# File names hold no version, so a browser must check that its copy is current.
_HEADERS = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}

# Windows can map .js to text/plain, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")


class _Assets(StaticFiles):
    """The files of a `package:folder`."""

    def __init__(self, place: str) -> None:
        package, _, folder = place.partition(":")
        super().__init__(packages=[(package, folder)])

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(_HEADERS | {"Content-Security-Policy": _POLICY})
        return response


def add_pages(app: FastAPI, site: Site) -> None:
    to_root = "../" if site.mount else ""
    swagger_page = _read("docs.html").format(title=app.title, root=to_root)
    _serve(app, "/docs", HTMLResponse(swagger_page, headers={"Content-Security-Policy": _POLICY}))
    _redirect(app, "/docs/", "../docs")
    if site.mount:
        _redirect(app, "/", to_root + _play_page(site.mount))
        _redirect(app, "/web", to_root + _play_page(site.mount))
        add_demo_routes(app, site, site.mount)
        if site.mount.planner:
            add_plan_route(app, site, site.mount)
    else:
        add_files_route(app)
        _add_web(app, site.specs)


def _add_web(app: FastAPI, specs: list[EnvSpec]) -> None:
    policy = {"Content-Security-Policy": f"{_POLICY}; {_NO_HTML_FROM_TEXT}"}
    _serve(app, "/web", HTMLResponse(_read("index.html"), headers=_HEADERS | policy))
    _serve(app, "/web/environments.json", json_reply([_entry(spec) for spec in specs]))
    _redirect(app, "/", "web")
    _redirect(app, "/web/", "../web")
    app.mount("/web/shell", _Assets("daywork:web"))
    app.mount("/web/swagger", _Assets("fastapi_offline:static"))
    for spec in specs:
        _redirect(app, f"/{spec.name}", _play_page(spec))
        if spec.web_view:
            app.mount(f"/web/views/{spec.name}", _Assets(spec.web_view))


def _entry(spec: EnvSpec) -> dict[str, Any]:
    package, _, folder = (spec.web_view or "").partition(":")
    return {
        "name": spec.name,
        "description": spec.description,
        "default_task": spec.default_tasks[0],
        "has_greedy": "greedy" in spec.agents,
        "has_planner": bool(spec.planner),
        "has_view": bool(package),
        "has_cover": bool(package) and (files(package) / folder / "cover.svg").is_file(),
    }


def _play_page(spec: EnvSpec) -> str:
    return f"web#env={spec.name}"


def _read(name: str) -> str:
    return (files("daywork") / "web" / name).read_text("utf-8")


def _redirect(app: FastAPI, path: str, target: str) -> None:
    _serve(app, path, RedirectResponse(target))


def _serve(app: FastAPI, path: str, response: Response) -> None:
    async def endpoint(request: Request) -> Response:
        return response

    app.add_route(path, endpoint, methods=["GET"], include_in_schema=False)
