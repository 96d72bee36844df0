"""Gives each request an id, and logs and counts it."""

import logging
import re
import secrets
import time
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from midrib.server.web.logs import request_id
from midrib.server.web.problems import unexpected_error_response

REQUEST_METRICS = CollectorRegistry()
_REQUESTS = Counter(
    "midrib_requests", "Requests", ["method", "route", "status"], registry=REQUEST_METRICS
)
_DURATIONS = Histogram(
    "midrib_request_seconds", "Time taken", ["method", "route"], registry=REQUEST_METRICS
)

_log = logging.getLogger(__name__)


class MonitoringMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        given = Headers(scope=scope).get("X-Request-ID", "")
        this_id = given if re.fullmatch(r"[\w.-]{1,64}", given, re.ASCII) else secrets.token_hex(8)
        request_id.set(this_id)
        start, status = time.perf_counter(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", this_id.encode())]
            await send(message)

        try:
            await self.app(scope, receive, send_with_id)
        except Exception as error:
            if status:
                raise  # only a broken connection can still tell the client that it failed
            await unexpected_error_response(error)(scope, receive, send_with_id)
        finally:
            _record(scope, status, time.perf_counter() - start)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Use the route's pattern and never the URL, which may contain an invite's code or a token.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
    _REQUESTS.labels(method, route, status).inc()
    _DURATIONS.labels(method, route).observe(seconds)
    fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
    _log.info("request", extra=fields)
