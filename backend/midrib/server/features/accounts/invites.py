from datetime import timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from midrib.server.features.accounts import actions as accounts
from midrib.server.features.accounts import attempts, passwords
from midrib.server.features.accounts.schemas import NewInvite
from midrib.server.site import Site
from midrib.server.store.database import now
from midrib.server.store.tables import Dataset, Invite, Member
from midrib.server.work.access import add_member
from midrib.server.work.identity import digest_of, find_user, new_secret
from midrib.server.work.refusals import ConflictError, ForbiddenError, NotFoundError


def create_invite(db: Session, dataset: Dataset, body: NewInvite) -> tuple[str, Invite]:
    code, expiry = new_secret(), now() + timedelta(days=body.days)
    digest = digest_of(code)
    invite = Invite(dataset_id=dataset.id, digest=digest, role=body.role, expires_at=expiry)
    db.add(invite)
    db.flush()
    return code, invite


def live_invites() -> Select[Invite]:
    return (
        select(Invite).join(Dataset).where(Invite.expires_at > now(), Dataset.deleted_at.is_(None))
    )


def live_invite(site: Site, address: str, code: str) -> Invite:
    """A right code is always taken: it cannot be guessed, and a classroom shares an address."""
    limits = attempts.invite_limits(address)
    with site.read() as db:
        if invite := db.scalar(live_invites().where(Invite.digest == digest_of(code))):
            return invite
        attempts.refuse_if_spent(db, limits)
    with site.write() as db:
        attempts.count_failure(db, limits)
    raise NotFoundError("This invite has expired or is not known. Ask for a new link.")


def join(db: Session, invite: Invite, user_id: int) -> None:
    own = select(Member).filter_by(dataset_id=invite.dataset_id, user_id=user_id)
    if db.scalar(own.where(Member.removed_at > invite.created_at)):
        raise ForbiddenError("You were removed after this link was made. Ask for a new one.")
    add_member(db, invite.dataset_id, user_id, invite.role)


def accept_invite(site: Site, address: str, code: str, username: str, password: str) -> str:
    """Join with a new account, or with an existing one and its password. Returns a token."""
    invite = live_invite(site, address, code)
    with site.read() as db:
        user = find_user(db, username)
    if user and not passwords.password_matches(site, address, username, user, password):
        raise ConflictError(
            f"The name {username!r} is taken. Choose another, or give its password."
        )
    password_hash = None if user else passwords.hash_new_password(password)
    with site.write() as db:
        user = user or accounts.add_user(db, username, password_hash)
        join(db, invite, user.id)
        return accounts.issue_token(db, user, "api", "From an invite")
