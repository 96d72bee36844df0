"""Tells a fault of the surroundings, which passes, from a fault of the work."""

import errno

from sqlalchemy import exc

from midrib.errors import OutageError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def outage_of(error: BaseException) -> str | None:
    """What is out of order, in words for the user."""
    if isinstance(error, OutageError):
        return str(error)
    if isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError):
        return "The database is not answering, or its disk is full."
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return "The server's disk is full."
    return None
