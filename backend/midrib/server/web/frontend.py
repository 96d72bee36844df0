"""Serves the built frontend."""

from html import escape
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_BUILT = Path(__file__).parents[1] / "pages"
# The frontend routes these itself.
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

# `mimetypes` asks the system, and Windows' registry may call a script text/plain.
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


def serve_pages(app: FastAPI) -> None:
    for path in _PATHS:
        app.add_route(path, page, include_in_schema=False)
    app.mount("/assets", _Assets(directory=_BUILT / "assets", check_dir=False))
