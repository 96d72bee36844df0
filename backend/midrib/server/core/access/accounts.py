"""Adds accounts, and issues and revokes their tokens."""

from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import (
    Identity,
    digest_of,
    new_secret,
    require_admin,
    username_key,
)
from midrib.server.core.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
)
from midrib.server.store.database import now
from midrib.server.store.tables import Token, User

TokenKind = Literal["api", "session", "link", "reset", "start"]


ADMIN = "admin"


SESSION_LIFETIME = timedelta(days=30)


_LIFETIMES = {
    "api": None,
    "session": SESSION_LIFETIME,
    "link": timedelta(days=1),
    "reset": timedelta(days=1),
    "start": timedelta(days=1),
}


def add_user(db: Session, username: str, password_hash: str | None) -> User:
    key = username_key(username)
    user = User(username=username, username_key=key, password_hash=password_hash)
    db.add(user)
    try:
        db.flush()
    except IntegrityError as error:
        raise ConflictError(f"The name {username!r} is taken. Choose another.") from error
    return user


def issue_token(
    db: Session,
    user: User,
    kind: TokenKind,
    name: str = "",
    *,
    secret: str | None = None,
    created_by: int | None = None,
    dataset_id: int | None = None,
    since: datetime | None = None,
) -> str:
    """Returns a new token's secret. `dataset_id` and `since` make it a limited sign-in."""
    if user.is_disabled:
        raise ForbiddenError(f"The account {user.username!r} is disabled. An admin can enable it.")
    secret, lifetime = secret or new_secret(), _LIFETIMES[kind]
    expiry = now() + lifetime if lifetime else None
    token = Token(user_id=user.id, digest=digest_of(secret), kind=kind, name=name)
    token.expires_at, token.created_by = expiry, created_by
    token.dataset_id, token.since = dataset_id, since
    db.add(token)
    return secret


def revoke_token(db: Session, secret: str) -> bool:
    revoked = delete(Token).where(Token.digest == digest_of(secret)).returning(Token.id)
    return db.scalar(revoked) is not None


def administered_user(db: Session, admin: Identity, user_id: int) -> User:
    """Requires an admin, and returns the account that they want to act on."""
    require_admin(admin)
    if (user := db.get(User, user_id)) is None or user.is_erased:
        raise NotFoundError("There is no such account.")
    return user
