"""The errors with which an action refuses a request. Their messages are for the user."""


class ActionError(Exception):
    """The base of them all. `code` is set where a client must tell two errors of a class apart."""

    def __init__(self, detail: str, code: str | None = None) -> None:
        super().__init__(detail)
        self.code = code


class UnauthorizedError(ActionError):
    pass


class ForbiddenError(ActionError):
    pass


class NotFoundError(ActionError):
    pass


class GoneError(ActionError):
    pass


class ConflictError(ActionError):
    pass


class InvalidError(ActionError):
    pass


class TooManyError(ActionError):
    def __init__(self, detail: str, seconds_to_wait: int) -> None:
        super().__init__(detail)
        self.seconds_to_wait = seconds_to_wait


class UnavailableError(ActionError):
    pass


class BusyError(UnavailableError):
    """Another transaction has locked an item that this one must not wait for. Start it again."""

    def __init__(self) -> None:
        super().__init__("The items are being changed just now. Try again.")
