"""Tells an outage of the database, the disk or the store from an error in the work itself.

After an outage a request can be repeated, and a job waits without losing an attempt.
"""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from midrib.errors import OutageError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# The keys match the text of an error or its causes. The class is not enough: s3fs raises the same
# one for a missing bucket and a missing file.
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
    """An outage that lasts until an admin corrects a setting. Jobs wait for that too."""


def outage_message(error: BaseException) -> str | None:
    """Says for the user what is out of order, or returns None if the error is no outage."""
    if isinstance(error, OutageError):
        return str(error)
    if isinstance(error, exc.OperationalError | exc.InterfaceError | exc.TimeoutError):
        return "The database is not answering, or its disk is full."
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return "The server's disk is full."
    return None


@contextmanager
def translate_storage_errors() -> Iterator[None]:
    """Raises OutageError for whatever the store raises, except for a missing file."""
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
