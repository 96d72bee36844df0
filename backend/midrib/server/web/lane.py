"""The busiest routes queue for a few threads of their own.

Many threads that want the interpreter at once spend a third of their time passing it around, and
would leave none for the other routes.
"""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from sqlalchemy.orm import Session

from midrib.server.site import Site
from midrib.server.web.caller import Caller
from midrib.server.work.identity import Identity
from midrib.server.work.refusals import BusyError

_PATIENCE_SECONDS = 20

_Outcome = TypeVar("_Outcome")


async def in_lane(caller: Caller, action: Callable[[Session, Identity], _Outcome]) -> _Outcome:
    """One transaction, committed before this returns. It is begun anew while its items are busy."""

    def write() -> _Outcome:
        with caller.writing() as (db, user):
            return action(db, user)

    loop, lane = asyncio.get_running_loop(), _lane(_width(caller.site))
    deadline = loop.time() + _PATIENCE_SECONDS
    while True:
        try:
            return await loop.run_in_executor(lane, copy_context().run, write)
        except BusyError:
            if loop.time() > deadline:
                raise
        await asyncio.sleep(random.uniform(0.005, 0.03))  # or two could meet again and again


def _width(site: Site) -> int:
    """Enough to keep busy while some wait for the database. SQLite takes one writer anyway."""
    return 1 if site.database.is_sqlite else 3


@cache
def _lane(width: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(width)
