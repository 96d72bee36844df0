"""Finds the account that a token or a username belongs to."""

import hashlib
import secrets
import unicodedata
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, false, or_, select
from sqlalchemy.orm import Session

from midrib.server.core.errors import ForbiddenError, UnauthorizedError
from midrib.server.store.database import NOW
from midrib.server.store.prepared import Prepared
from midrib.server.store.row_reader import RowReader
from midrib.server.store.tables import Submission, Task, Token, User


class Identity(NamedTuple):
    id: int
    username: str
    is_admin: bool
    # These two are set for a limited sign-in: see web/limited_sign_ins.py.
    only_dataset: int | None = None
    only_since: datetime | None = None


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def identify(
    db: Session,
    secret: str,
    kinds: tuple[str, ...] = ("api", "session"),
    *,
    allows_limited: bool = False,
) -> Identity:
    row = _TOKEN_OWNER.first(db, digest=digest_of(secret))
    if row is None or row.kind not in kinds:
        raise UnauthorizedError("That sign-in has expired or is not known. Sign in again.")
    user = _IDENTITIES.read(row)
    if user.only_dataset is None:
        return user
    if not allows_limited:
        raise ForbiddenError("This sign-in is only for your work in one dataset.", "limited")
    return user._replace(is_admin=False)


def answered_before(moment: datetime | None) -> ColumnElement[bool]:
    """Whether a task was submitted or flagged before that time.

    A flag ends the lease, which dates it.
    """
    if moment is None:
        return false()
    was_submitted = exists().where(Submission.task_id == Task.id, Submission.created_at < moment)
    was_flagged = (Task.state == "flagged") & (Task.leased_until < moment)
    return ((Task.state == "submitted") & was_submitted) | was_flagged


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).casefold()


def find_user(db: Session, username: str) -> User | None:
    return db.scalar(
        select(User).where(User.username_key == username_key(username), ~User.is_erased)
    )


def require_admin(user: Identity) -> None:
    if not user.is_admin:
        raise ForbiddenError("Only an admin may do that.")


_IDENTITIES = RowReader(Identity, User, only_dataset=Token.dataset_id, only_since=Token.since)
_TOKEN_OWNER = Prepared(
    select(*_IDENTITIES.columns, Token.kind)
    .join_from(User, Token)
    .where(Token.digest == bindparam("digest"), ~User.is_disabled)
    .where(or_(Token.expires_at.is_(None), Token.expires_at > NOW))
)
