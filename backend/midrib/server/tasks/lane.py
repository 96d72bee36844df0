"""The busiest routes queue for a few threads of their own.

Many threads that want the interpreter at once spend a third of their time passing it around, and
would leave none for the other routes.
"""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial, wraps
from typing import Any, ParamSpec, TypeVar

from midrib.server.site import Site

_Arguments = ParamSpec("_Arguments")
_Reply = TypeVar("_Reply")


def in_lane(route: Callable[_Arguments, _Reply]) -> Callable[_Arguments, Awaitable[_Reply]]:
    """For a route that takes `caller`."""

    @wraps(route)
    async def queued(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Reply:
        caller: Any = kwargs["caller"]
        work = partial(copy_context().run, route, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(_lane(_width(caller.site)), work)

    return queued


def _width(site: Site) -> int:
    """Enough to keep busy while some wait for the network. SQLite takes one writer anyway."""
    if not site.storage.is_local:
        return 16
    return 1 if site.database.is_sqlite else 3


@cache
def _lane(width: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(width)
