"""Limits the size and nesting of a request's body.

FastAPI parses a body before the route can authorize the caller, so this has to be middleware.
"""

import re
from itertools import accumulate

from fastapi import Request
from sqlalchemy.exc import SQLAlchemyError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from midrib.server.store.outages import outage_message
from midrib.server.web.caller import is_signed_in
from midrib.server.web.problems import CHALLENGE

MAX_BODY_BYTES = 8 * 2**20  # a route that reads its own body may set `max_body_bytes` on the state
MAX_ANONYMOUS_BYTES = 2**18
MAX_DEPTH = 32
MAX_CONTAINERS = 200_000  # parsed, an empty list takes twenty times its size

# The closing quotation mark is optional, or a string that lacks one would take quadratic time.
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


class BodyLimitMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, size, text = Request(scope), 0, bytearray()
        media_type = request.headers.get("Content-Type", "").partition(";")[0]
        is_json = media_type.strip().lower().endswith("json")

        async def receive_checked() -> Message:
            nonlocal size
            message = await receive()
            chunk = message.get("body", b"")
            before, size = size, size + len(chunk)
            limit = getattr(request.state, "max_body_bytes", MAX_BODY_BYTES)
            if max(size, int(request.headers.get("Content-Length", 0))) > limit:
                raise HTTPException(413, f"The body is over the limit of {limit >> 20:,} MB.")
            if before <= MAX_ANONYMOUS_BYTES < size:
                await run_in_threadpool(_require_sign_in, request)
            if is_json:
                text.extend(chunk)
                if not message.get("more_body"):
                    _check_nesting(text)
                    text.clear()
            return message

        await self.app(scope, receive_checked, send)


def _require_sign_in(request: Request) -> None:
    """Raises only HTTPException. FastAPI turns any other error in reading a body into a 400."""
    try:
        is_known = is_signed_in(request)
    except SQLAlchemyError as error:
        raise HTTPException(503, outage_message(error), {"Retry-After": "2"}) from error
    if not is_known:
        detail = f"Sign in to send over {MAX_ANONYMOUS_BYTES >> 10} KB."
        raise HTTPException(401, detail, CHALLENGE)


def _check_nesting(text: bytearray) -> None:
    if b"\0" in text:  # json would read it as UTF-16, in which the brackets below are not found
        raise HTTPException(422, "The body is not JSON in UTF-8.")
    if text.count(b"[") + text.count(b"{") <= MAX_DEPTH:
        return
    brackets = _STRING.sub(b"", text).translate(None, _NOT_BRACKETS)
    if len(brackets) > 2 * MAX_CONTAINERS:
        raise HTTPException(413, f"The body has over {MAX_CONTAINERS:,} lists and objects.")
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    if max(depths, default=0) > MAX_DEPTH:
        raise HTTPException(422, f"The body is nested over {MAX_DEPTH} deep.")
