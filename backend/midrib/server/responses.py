"""Maps errors to HTTP, and sets the headers that every response carries."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from midrib.errors import InputError
from midrib.server.frontend import page
from midrib.server.problems import ProblemDetails, ProblemError

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; "
        b"form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class SafetyHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await self.app(scope, receive, send_with_headers)


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(ProblemError)
    async def refused(_: Request, error: ProblemError) -> Response:
        challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else None
        return _problem(error.status, str(error), error.code, challenge)

    @app.exception_handler(InputError)
    async def unusable(_: Request, error: InputError) -> Response:
        return _problem(422, str(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        if error.errors()[0]["type"] == "json_invalid":
            return _problem(422, "The body is not valid JSON.")
        faults = [
            f"{'.'.join(map(str, fault['loc'][1:] or fault['loc']))}: "
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()[:5]
        ]
        return _problem(422, "; ".join(faults))

    @app.exception_handler(HTTPException)
    async def other(request: Request, error: HTTPException) -> Response:
        is_visit = (
            "text/html" in request.headers.get("Accept", "") and "/api/" not in request.url.path
        )
        if error.status_code == 404 and is_visit:
            return page(request, 404)
        return _problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(OperationalError)
    async def unavailable(_: Request, __: OperationalError) -> Response:
        return _problem(
            503, "The database is not answering. Try again.", None, {"Retry-After": "2"}
        )

    @app.exception_handler(Exception)
    async def crashed(_: Request, __: Exception) -> Response:
        return _problem(500, "The server met an error. Its log has the details.")


def _problem(
    status: int, detail: str, code: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    printable = detail.encode(errors="replace").decode()
    body = ProblemDetails(
        title=HTTPStatus(status).phrase, status=status, detail=printable, code=code
    ).model_dump_json(exclude_none=True)
    return Response(body, status, headers, "application/problem+json")
