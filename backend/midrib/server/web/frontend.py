"""Serves the built frontend, and the page on which the API can be browsed."""

from html import escape
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_BUILT = Path(__file__).parents[1] / "pages"
# Each of these gets index.html, and the frontend's App.tsx chooses what to show.
_PATHS = (
    "/",
    "/sign-in",
    "/reset",
    "/account",
    "/users",
    "/storage",
    "/shared/{release}",
    "/join/{code}",
    "/datasets/{rest:path}",
    "/uploads/{upload}",
    "/items/{item}",
    "/releases/{release}",
)

# These types are fixed because `mimetypes` asks the system, and Windows' registry may say that a
# script is text/plain.
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if response.status_code == 200 and (known := _MEDIA_TYPES.get(Path(path).suffix)):
            response.headers["Content-Type"] = known
        return response


def page(request: Request, status: int = 200) -> Response:
    # Every address in the page is relative to this base, so it works under any path.
    base = escape(request.scope.get("root_path", "") + "/")
    html = (_BUILT / "index.html").read_text("utf-8").replace('href="/"', f'href="{base}"', 1)
    return HTMLResponse(html, status, {"Cache-Control": "no-cache"})


def _api_docs_page(_: Request) -> Response:
    html = (_BUILT / "api-docs.html").read_text("utf-8")
    return HTMLResponse(html, headers={"Cache-Control": "no-cache"})


def serve_pages(app: FastAPI) -> None:
    app.add_route("/api/docs", _api_docs_page, include_in_schema=False)
    for path in _PATHS:
        app.add_route(path, page, include_in_schema=False)
    app.mount("/assets", _Assets(directory=_BUILT / "assets", check_dir=False))
