from datetime import timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from midrib.server.accounts import actions as accounts
from midrib.server.accounts import attempts, passwords
from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.invites.schemas import NewInvite
from midrib.server.invites.tables import Invite
from midrib.server.members.actions import add_member
from midrib.server.members.tables import Member
from midrib.server.problems import ConflictError, ForbiddenError, NotFoundError
from midrib.server.site import Site


def create_invite(db: Session, dataset: Dataset, body: NewInvite) -> tuple[str, Invite]:
    code, expiry = accounts.new_secret(), now() + timedelta(days=body.days)
    digest = accounts.digest_of(code)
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
        if invite := db.scalar(live_invites().where(Invite.digest == accounts.digest_of(code))):
            return invite
        attempts.refuse_if_spent(db, limits)
    with site.write() as db:
        attempts.count_failure(db, limits)
    raise NotFoundError("This invite has expired or is not known. Ask for a new link.")


def join(db: Session, invite: Invite, user: User) -> None:
    own = select(Member).filter_by(dataset_id=invite.dataset_id, user_id=user.id)
    if db.scalar(own.where(Member.removed_at > invite.created_at)):
        raise ForbiddenError("You were removed after this link was made. Ask for a new one.")
    add_member(db, invite.dataset_id, user, invite.role)


def accept_invite(site: Site, address: str, code: str, username: str, password: str) -> str:
    """Join with a new account, or with an existing one and its password. Returns a token."""
    invite = live_invite(site, address, code)
    with site.read() as db:
        user = accounts.find_user(db, username)
    if user and not passwords.password_matches(site, address, username, user, password):
        raise ConflictError(
            f"The name {username!r} is taken. Choose another, or give its password."
        )
    password_hash = None if user else passwords.hash_new_password(password)
    with site.write() as db:
        user = user or accounts.add_user(db, username, password_hash)
        join(db, invite, user)
        return accounts.issue_token(db, user, "api", "From an invite")
