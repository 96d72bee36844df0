"""Tells a fault of the surroundings, which passes, from a fault of the work."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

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


@contextmanager
def reaching_files() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, MemoryError):
        raise
    except Exception as error:  # each kind of store has errors of its own
        raise OutageError("The store of files is full, or is not answering.") from error
