"""Errors that the API answers with, as RFC 9457 problem details."""

from collections.abc import Mapping
from http import HTTPStatus
from types import MappingProxyType
from typing import ClassVar

from pydantic import BaseModel


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str | None = None


class ProblemError(Exception):
    """`code` is set where a client must tell apart two errors of one status."""

    status: ClassVar[HTTPStatus]
    headers: Mapping[str, str] | None = None

    def __init__(self, detail: str, code: str | None = None) -> None:
        super().__init__(detail)
        self.code = code


class UnauthorizedError(ProblemError):
    status = HTTPStatus.UNAUTHORIZED
    headers = MappingProxyType({"WWW-Authenticate": "Bearer"})


class ForbiddenError(ProblemError):
    status = HTTPStatus.FORBIDDEN


class NotFoundError(ProblemError):
    status = HTTPStatus.NOT_FOUND


class ConflictError(ProblemError):
    status = HTTPStatus.CONFLICT


class InvalidError(ProblemError):
    status = HTTPStatus.UNPROCESSABLE_ENTITY


class TooManyError(ProblemError):
    status = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, detail: str, seconds_to_wait: int) -> None:
        super().__init__(detail)
        self.headers = {"Retry-After": str(seconds_to_wait)}


class UnavailableError(ProblemError):
    status = HTTPStatus.SERVICE_UNAVAILABLE
