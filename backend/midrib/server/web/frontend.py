"""Serves the built frontend."""

from html import escape
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

_BUILT = Path(__file__).parents[1] / "pages"
# The frontend routes these itself.
_PATHS = (
    "/",
    "/sign-in",
    "/reset",
    "/account",
    "/users",
    "/join/{code}",
    "/datasets/{rest:path}",
    "/items/{item}",
    "/releases/{release}",
)


def page(request: Request, status: int = 200) -> Response:
    # Every address in the page is relative to this base, so it works under any path.
    base = escape(request.scope.get("root_path", "") + "/")
    html = (_BUILT / "index.html").read_text("utf-8").replace('href="/"', f'href="{base}"', 1)
    return HTMLResponse(html, status, {"Cache-Control": "no-cache"})


def serve_pages(app: FastAPI) -> None:
    for path in _PATHS:
        app.add_route(path, page, include_in_schema=False)
    app.mount("/assets", StaticFiles(directory=_BUILT / "assets", check_dir=False))
