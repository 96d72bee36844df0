"""Revokes invites and sign-in links, so that none gives more access than its maker still has."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.server.store.tables import Invite, Member, Token, User


def revoke_links_of(db: Session, user: User, dataset_id: int | None = None) -> None:
    """After someone has lost a role, revokes their links to datasets that they no longer manage.

    Some stored invites have no recorded maker. Those go when any manager of their dataset does.
    """
    if user.is_admin and not user.is_disabled:
        return
    memberships = select(Member.dataset_id).filter_by(user_id=user.id, role="manager")
    managed = [] if user.is_disabled else db.scalars(memberships.filter_by(removed_at=None)).all()
    lost = [dataset_id] if dataset_id else db.scalars(memberships).all() if user.is_disabled else []
    may_be_theirs = Invite.created_by.is_(None) & Invite.dataset_id.in_(lost)
    is_theirs = (Invite.created_by == user.id) | may_be_theirs
    db.execute(delete(Invite).where(is_theirs, Invite.dataset_id.not_in(managed)))
    still_managed = select(Member.user_id).where(Member.dataset_id.in_(managed))
    is_void = (Token.kind == "reset") | Token.user_id.not_in(still_managed)
    is_void |= Token.dataset_id.not_in(managed) & Token.dataset_id.is_not(None)
    db.execute(delete(Token).where(Token.created_by == user.id, is_void))
