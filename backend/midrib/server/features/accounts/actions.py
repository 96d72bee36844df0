"""Signs people in, and changes passwords and accounts."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.server.core.access.accounts import ADMIN, TokenKind, add_user, issue_token, revoke_token
from midrib.server.core.access.identity import (
    digest_of,
    find_user,
    identify,
)
from midrib.server.core.access.link_revocation import revoke_links_of
from midrib.server.core.access.passwords import hash_new_password, hash_password, password_matches
from midrib.server.core.access.teams import refresh_open_teams
from midrib.server.core.errors import ConflictError, ForbiddenError, UnauthorizedError
from midrib.server.core.tasks.leases import end_leases
from midrib.server.site import Site
from midrib.server.store.tables import Member, Token, User


def sign_in(
    site: Site, address: str, username: str, password: str, kind: TokenKind, name: str = ""
) -> str:
    with site.read() as db:
        user = find_user(db, username)
    if not password_matches(site, address, username, user, password) or user is None:
        raise UnauthorizedError("Wrong username or password.")
    with site.write() as db:
        return issue_token(db, user, kind, name)


def exchange_for_session(db: Session, secret: str) -> str:
    identity = identify(db, secret, kinds=("api", "link"), allows_limited=True)
    if not revoke_token(db, secret):
        raise UnauthorizedError("That link has been used.")
    user = db.get_one(User, identity.id)
    return issue_token(
        db, user, "session", dataset_id=identity.only_dataset, since=identity.only_since
    )


def change_password(
    site: Site, address: str, caller_token: str, current: str, new: str, *, keeps_tokens: bool
) -> None:
    """Also ends every other sign-in, since whoever knew the old password may have made it.

    A first password replaces none that could have leaked, so it leaves the API tokens.
    """
    with site.read() as db:
        user = db.get_one(User, identify(db, caller_token).id)
    if user.password_hash and not password_matches(site, address, user.username, user, current):
        raise ForbiddenError("That password is wrong.")
    password_hash = hash_new_password(new)
    with site.write() as db:
        db.get_one(User, user.id).password_hash = password_hash
        others = delete(Token).where(
            Token.user_id == user.id, Token.digest != digest_of(caller_token)
        )
        if keeps_tokens or user.password_hash is None:
            others = others.where((Token.kind != "api") | Token.dataset_id.is_not(None))
        db.execute(others)


def set_disabled(db: Session, user: User, is_disabled: bool) -> None:
    """Revokes the tokens either way, since a stored disabled account may still have some."""
    if is_disabled == user.is_disabled:
        return
    user.is_disabled = is_disabled
    db.execute(delete(Token).filter_by(user_id=user.id))
    memberships = select(Member).filter_by(user_id=user.id).order_by(Member.dataset_id)
    for member in db.scalars(memberships).all():
        refresh_open_teams(db, member.dataset_id)
        end_leases(db, member)
    revoke_links_of(db, user)


def enable_without_password(db: Session, user: User) -> None:
    """Clears the password too.

    Someone may have learned it, which is a reason to disable an account.
    """
    if user.is_disabled:
        user.password_hash = None
        set_disabled(db, user, False)


def reset_link(db: Session, user: User, site_url: str, created_by: int | None = None) -> str:
    """Makes a link to set a password. Its token is in the fragment, so that no proxy logs it."""
    db.execute(delete(Token).filter_by(user_id=user.id, kind="reset"))
    return f"{site_url}/reset#{issue_token(db, user, 'reset', created_by=created_by)}"


def reset_password(site: Site, secret: str, password: str) -> str:
    """Sets the password, and returns the token of a new session.

    All other tokens are revoked, since someone else may have had the account.
    """
    with site.read() as db:
        identify(db, secret, kinds=("reset",))
    password_hash = hash_new_password(password)
    with site.write() as db:
        user = db.get_one(User, identify(db, secret, kinds=("reset",)).id)
        if not revoke_token(db, secret):
            raise UnauthorizedError("That link has been used.")
        user.password_hash = password_hash
        db.execute(delete(Token).filter_by(user_id=user.id))
        return issue_token(db, user, "session")


def ensure_admin(site: Site) -> User:
    """Creates the admin at the first start. MIDRIB_ADMIN_PASSWORD never replaces a password."""
    with site.read() as db:
        admin = find_user(db, ADMIN)
    password = site.settings.admin_password
    if admin and (admin.password_hash or not password):
        return admin
    password_hash = hash_password(password.get_secret_value()) if password else None
    try:
        with site.write() as db:
            admin = find_user(db, ADMIN) or add_user(db, ADMIN, None)
            admin.is_admin, admin.password_hash = True, admin.password_hash or password_hash
            return admin
    except ConflictError:  # another process was first
        return ensure_admin(site)
