"""Answers errors as RFC 9457 problem details, and sets the headers that every response carries."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from midrib.errors import InputError
from midrib.server.core.errors import (
    ActionError,
    ConflictError,
    ForbiddenError,
    GoneError,
    InvalidError,
    NotFoundError,
    TooManyError,
    UnauthorizedError,
    UnavailableError,
)
from midrib.server.store.outages import outage_message
from midrib.server.web.frontend import page
from midrib.server.web.logs import request_id
from midrib.server.web.validation_messages import as_sentence, field_of

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; "
        b"form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_STATUSES = {
    UnauthorizedError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    GoneError: 410,
    InvalidError: 422,
    TooManyError: 429,
    UnavailableError: 503,
}
PROBLEM_MEDIA_TYPE = "application/problem+json"
CHALLENGE = {"WWW-Authenticate": "Bearer"}

_log = logging.getLogger(__name__)


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str | None = None
    fields: list[str] | None = Field(default=None, description="Paths of the invalid fields.")


class SecurityHeadersMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await self.app(scope, receive, send_with_headers)


def status_of(error: ActionError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(ActionError)
    async def refused(_: Request, error: ActionError) -> Response:
        headers = CHALLENGE if isinstance(error, UnauthorizedError) else None
        if isinstance(error, TooManyError):
            headers = {"Retry-After": str(error.seconds_to_wait)}
        return _problem(status_of(error), str(error), error.code, headers)

    @app.exception_handler(InputError)
    async def unusable(_: Request, error: InputError) -> Response:
        return _problem(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        if error.errors()[0]["type"] == "json_invalid":
            return _problem(422, "The body is not valid JSON.")
        faults = error.errors()[:5]
        detail = " ".join(map(as_sentence, faults))
        return _problem(422, detail, fields=[field_of(fault) for fault in faults])

    @app.exception_handler(HTTPException)
    async def other(request: Request, error: HTTPException) -> Response:
        is_visit = (
            "text/html" in request.headers.get("Accept", "") and "/api/" not in request.url.path
        )
        if error.status_code == 404 and is_visit:
            return page(request, 404)
        return _problem(error.status_code, error.detail, headers=error.headers)


def unexpected_error_response(error: Exception) -> Response:
    """The reply to an error that no route meant to raise."""
    if isinstance(error, ClientDisconnect):
        return _problem(400, "The request was cut short.")
    if outage := outage_message(error):
        _log.warning("%s %s", outage, error.__cause__ or error)
        return _problem(503, f"{outage} Try again.", None, {"Retry-After": "2"})
    _log.error("A request failed.", exc_info=error)
    return _problem(500, f"The server met an error. Its log has it as {request_id.get()}.")


def _problem(
    status: int,
    detail: str,
    code: str | None = None,
    headers: Mapping[str, str] | None = None,
    fields: list[str] | None = None,
) -> Response:
    body = ProblemDetails(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=_printable(detail),
        code=code,
        fields=fields and [_printable(field) for field in fields],
    ).model_dump_json(exclude_none=True)
    return Response(body, status, headers, PROBLEM_MEDIA_TYPE)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()
