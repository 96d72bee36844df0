"""The errors that Midrib raises."""


class InputError(ValueError):
    """The input cannot be used. The message says why, in words meant for the user."""


class AmbiguityError(InputError):
    """The input can be read in several ways. Each of `offers` holds options that choose one."""

    def __init__(self, message: str, *offers: dict[str, str]) -> None:
        super().__init__(message)
        self.offers = offers


class ServerError(Exception):
    """A server refused a request, or did not answer, in which case `status` is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class ModelError(Exception):
    """A segmentation model could not be loaded or run. The message says why."""


class OutageError(Exception):
    """The file storage is full or does not answer. The same work may succeed later."""
