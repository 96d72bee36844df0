"""Errors that the API answers with, as RFC 9457 problem details."""

from http import HTTPStatus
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

    def __init__(self, detail: str, code: str | None = None) -> None:
        super().__init__(detail)
        self.code = code


class UnauthorizedError(ProblemError):
    status = HTTPStatus.UNAUTHORIZED


class ForbiddenError(ProblemError):
    status = HTTPStatus.FORBIDDEN


class NotFoundError(ProblemError):
    status = HTTPStatus.NOT_FOUND


class ConflictError(ProblemError):
    status = HTTPStatus.CONFLICT


class InvalidError(ProblemError):
    status = HTTPStatus.UNPROCESSABLE_ENTITY


class UnavailableError(ProblemError):
    status = HTTPStatus.SERVICE_UNAVAILABLE
