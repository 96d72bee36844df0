"""Why an action is refused. The message is for the person who asked."""


class RefusedError(Exception):
    """`code` is set where a client must tell apart two errors of one class."""

    def __init__(self, detail: str, code: str | None = None) -> None:
        super().__init__(detail)
        self.code = code


class UnauthorizedError(RefusedError):
    pass


class ForbiddenError(RefusedError):
    pass


class NotFoundError(RefusedError):
    pass


class GoneError(RefusedError):
    pass


class ConflictError(RefusedError):
    pass


class InvalidError(RefusedError):
    pass


class TooManyError(RefusedError):
    def __init__(self, detail: str, seconds_to_wait: int) -> None:
        super().__init__(detail)
        self.seconds_to_wait = seconds_to_wait


class UnavailableError(RefusedError):
    pass


class BusyError(UnavailableError):
    """Another transaction has an item that this one must not wait for. Begin again."""

    def __init__(self) -> None:
        super().__init__("The items are being changed just now. Try again.")
