"""Whose a token or a name is."""

import hashlib
import secrets
import unicodedata
from typing import NamedTuple

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from midrib.server.store.database import NOW
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Token, User
from midrib.server.work.refusals import ForbiddenError, UnauthorizedError


class Identity(NamedTuple):
    id: int
    username: str
    is_admin: bool


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def identify(db: Session, secret: str, kinds: tuple[str, ...] = ("api", "session")) -> Identity:
    row = _HOLDER.first(db, digest=digest_of(secret))
    if row is None or row.kind not in kinds:
        raise UnauthorizedError("That sign-in has expired or is not known. Sign in again.")
    return Identity(*row[:-1])


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).casefold()


def find_user(db: Session, username: str) -> User | None:
    return db.scalar(
        select(User).where(User.username_key == username_key(username), ~User.is_erased)
    )


def require_admin(user: Identity) -> None:
    if not user.is_admin:
        raise ForbiddenError("Only an admin may do that.")


_HOLDER = Prepared(
    select(User.id, User.username, User.is_admin, Token.kind)
    .join(Token)
    .where(Token.digest == bindparam("digest"), ~User.is_disabled)
    .where(or_(Token.expires_at.is_(None), Token.expires_at > NOW))
)
