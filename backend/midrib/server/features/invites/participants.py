"""Lets in participants, who have an ID from a platform such as Prolific and no password.

The ID is not secret, so it never opens an existing account in full.
"""

import secrets

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.server.core.access import accounts
from midrib.server.core.access.completion_codes import completion_for, outcome_after_lost_access
from midrib.server.core.access.identity import Identity, digest_of, username_key
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.core.members import invite_places
from midrib.server.core.members.workload import record_outcome_of
from midrib.server.features.invites import actions
from midrib.server.features.invites.schemas import ClosedDataset, Joining, Participation
from midrib.server.site import Site
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Invite, Member, Token, User

_TOKEN_NAME = "From an invite"


def participate(site: Site, address: str, code: str, body: Participation) -> str:
    """Returns a token for a new account, or one that is limited to a follow-up's new work."""
    invite, key = actions.find_valid_invite(site, address, code), username_key(body.participant)
    start_secret = body.start_key and f"{body.start_key} {invite.id} {key}"
    with site.write() as db:
        if start_secret and (token := _repeat_start(db, start_secret)):
            return token
        if member := actions.member_with_id(db, invite.dataset_id, body.participant):
            user = _follow_up_account(db, invite, member)
        else:
            user = accounts.add_user(db, f"participant-{secrets.token_hex(4)}", None)
        actions.join(db, invite, user.id, Joining(participant=body.participant, agrees=body.agrees))
        dataset_id, since = (invite.dataset_id, now()) if member else (None, None)
        if start_secret:
            accounts.revoke_token(db, start_secret)  # one that has expired
            accounts.issue_token(
                db, user, "start", secret=start_secret, dataset_id=dataset_id, since=since
            )
        return accounts.issue_token(
            db, user, "api", _TOKEN_NAME, dataset_id=dataset_id, since=since
        )


def issue_return_token(db: Session, dataset: Dataset, member_id: int, maker_id: int) -> str:
    """Makes a sign-in link's token.

    If the account is in other datasets too, it opens only this one.
    """
    member = db.get(Member, member_id)
    if member is None or member.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such member.")
    user = db.get_one(User, member.user_id)
    if user.password_hash:
        raise ConflictError("They have a password. If they have forgotten it, ask an admin.")
    memberships = db.scalars(select(Member).filter_by(user_id=user.id)).all()
    if (
        not any(membership.participant for membership in memberships)
        or user.is_admin
        or member.role != "annotator"
    ):
        raise ConflictError(
            "That account has other roles on this server, so you cannot make a link for "
            "it. Ask an admin."
        )
    limit = dataset.id if len(memberships) > 1 else None
    return accounts.issue_token(db, user, "link", created_by=maker_id, dataset_id=limit)


def closed_datasets(db: Session, user: Identity) -> list[ClosedDataset]:
    found = select(Member, Dataset).join(Dataset).where(Member.user_id == user.id)
    found = found.where(Member.removed_at.is_not(None) | Dataset.deleted_at.is_not(None))
    found = found.where(Member.role == "annotator", ~Dataset.is_purged)
    return [
        ClosedDataset(
            id=dataset.id,
            name=dataset.name,
            reason="removed" if member.removed_at else "deleted",
            completion=completion,
        )
        for member, dataset in db.execute(found.order_by(Dataset.id.desc()))
        if user.only_dataset in (None, dataset.id)
        and (completion := completion_for(member, outcome_after_lost_access(member)))
    ]


def _repeat_start(db: Session, start_secret: str) -> str | None:
    """Issues a new token if this start was made before, since its reply may have been lost."""
    found = select(Token).filter_by(digest=digest_of(start_secret), kind="start")
    if (start := db.scalar(found.where(Token.expires_at > now()))) is None:
        return None
    lost = delete(Token).filter_by(user_id=start.user_id, kind="api", name=_TOKEN_NAME)
    db.execute(lost.filter_by(since=start.since))
    user = db.get_one(User, start.user_id)
    return accounts.issue_token(
        db, user, "api", _TOKEN_NAME, dataset_id=start.dataset_id, since=start.since
    )


def _follow_up_account(db: Session, invite: Invite, member: Member) -> User:
    """The member's account, if the invite is new to them and their last round is over."""
    user = db.scalars(for_update(select(User).filter_by(id=member.user_id))).one()
    db.refresh(member, with_for_update={"key_share": True})
    if user.is_erased or user.is_admin or member.role != "annotator":
        raise actions.started_error()
    if user.password_hash:
        raise ConflictError(
            "The account with this ID has a password. Sign in, and then open this link again.",
            "started",
        )
    record_outcome_of(db, member)
    has_left = select(Member.id).filter_by(id=member.id).where(invite_places.is_idle())
    has_left = has_left.where(Member.place_taken_at < invite.created_at)
    is_over = member.outcome or member.removed_at or db.scalar(has_left)
    if not (is_over and actions.is_new_round(member, invite)):
        raise actions.started_error()
    return user
