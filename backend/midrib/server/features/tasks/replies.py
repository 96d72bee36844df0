"""Sends tasks, whose JSON is put together from stored parts."""

from collections.abc import Sequence

from fastapi import Response
from starlette.concurrency import run_in_threadpool

from midrib.server.features.tasks.views import PendingView
from midrib.server.web.caller import Caller


def json_response(body: bytes) -> Response:
    return Response(body, media_type="application/json")


async def finish_views(caller: Caller, views: Sequence[PendingView]) -> bytes:
    """The views' JSON, with commas between them."""
    storage = caller.site.storage

    def finish() -> bytes:
        return b",".join(view(storage) for view in views)

    # One task's local files are read in less time than it takes to change threads.
    return finish() if storage.is_local and len(views) < 2 else await run_in_threadpool(finish)
