"""Tells a fault of the surroundings, which passes, from a fault of the work."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from midrib.errors import OutageError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# By what an error or its causes say. s3fs raises one class for a missing bucket and a missing file.
_WRONG_SETTINGS = {
    r"\(NoSuchBucket\)|Invalid bucket name": "lacks the bucket that MIDRIB_STORAGE_URL names",
    r"\((InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken)\)": (
        "refuses the key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    ),
    r"(No|Partial)CredentialsError": "needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    r"\((PermanentRedirect|AuthorizationHeaderMalformed)\)": "is not in AWS_DEFAULT_REGION",
    r"Invalid endpoint|WRONG_VERSION_NUMBER": "needs http:// or https://, whichever it speaks, "
    "in AWS_ENDPOINT_URL",
    r"CERTIFICATE_VERIFY_FAILED": "has a certificate that AWS_CA_BUNDLE does not vouch for",
    r"HTTPClientError.*(FileNotFound|IsADirectory)Error": "needs AWS_CA_BUNDLE to name a file",
    r"(Permission|NotADirectory)Error|Read-only file system": (
        "does not let Midrib list, read and write MIDRIB_STORAGE_URL"
    ),
}


class StoreSettingError(OutageError):
    """It passes only once an admin acts. Work waits all the same, since it is not at fault."""


def outage_message(error: BaseException) -> str | None:
    """What is out of order, in words for the user."""
    if isinstance(error, OutageError):
        return str(error)
    if isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError):
        return "The database is not answering, or its disk is full."
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return "The server's disk is full."
    return None


@contextmanager
def translate_storage_errors() -> Iterator[None]:
    try:
        yield
    except (MemoryError, OutageError):
        raise
    except Exception as error:  # each kind of store has errors of its own
        messages = " ".join(f"{type(cause).__name__}: {cause}" for cause in _causes(error))
        for pattern, fault in _WRONG_SETTINGS.items():
            if re.search(pattern, messages):
                raise StoreSettingError(f"The store of files {fault}.") from error
        if isinstance(error, FileNotFoundError):
            raise
        raise OutageError("The store of files is full, or is not answering.") from error


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)
    return causes
