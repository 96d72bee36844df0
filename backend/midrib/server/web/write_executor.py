"""Runs the transaction of a busy route on the site's write executor."""

import asyncio
import random
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import BusyError
from midrib.server.web.caller import Caller

_RETRY_FOR_SECONDS = 20

_ActionResult = TypeVar("_ActionResult")


async def run_write(
    caller: Caller, action: Callable[[Session, Identity], _ActionResult]
) -> _ActionResult:
    """Runs the action and commits it. If its items are busy, it starts again after a short wait."""
    deadline = time.monotonic() + _RETRY_FOR_SECONDS
    while True:
        try:
            outcome = caller.site.write_executor.submit(lambda db: action(db, caller.identify(db)))
            return await asyncio.wrap_future(outcome)
        except BusyError:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(random.uniform(0.005, 0.03))  # random, or two could keep colliding
