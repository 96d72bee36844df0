import re
import secrets
from datetime import timedelta

from sqlalchemy import Select, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from midrib.server.features.accounts import actions as accounts
from midrib.server.features.accounts import attempts, passwords
from midrib.server.features.accounts.schemas import Acceptance, Joining, NewInvite, Participation
from midrib.server.site import Site
from midrib.server.store.database import locking, now
from midrib.server.store.tables import Dataset, Invite, Member, User
from midrib.server.work.access import add_member
from midrib.server.work.efforts import count_done
from midrib.server.work.fields import LARGEST_INTEGER
from midrib.server.work.identity import digest_of, find_user, new_secret, username_key
from midrib.server.work.refusals import ConflictError, ForbiddenError, InvalidError, NotFoundError


def create_invite(db: Session, dataset: Dataset, body: NewInvite) -> tuple[str, Invite]:
    if body.cap and dataset.is_study:
        raise InvalidError("In a study everyone sees every shape, so it takes no cap.")
    code, expiry = new_secret(), now() + timedelta(days=body.days)
    terms = body.model_dump(exclude={"days"})
    invite = Invite(
        dataset_id=dataset.id, digest=digest_of(code), expires_at=expiry, uses=0, **terms
    )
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


def join(db: Session, invite: Invite, user_id: int, body: Joining) -> None:
    """Taking the same invite again, or an older one, uses nothing up and changes no terms."""
    db.execute(locking(select(User.id).filter_by(id=user_id)))
    own = select(Member).filter_by(dataset_id=invite.dataset_id, user_id=user_id)
    earlier = db.scalar(locking(own))
    if earlier and earlier.removed_at and earlier.removed_at > invite.created_at:
        raise ForbiddenError("You were removed after this link was made. Ask for a new one.")
    is_later = earlier and earlier.role == invite.role and earlier.invite_id < invite.id
    is_new = earlier is None or earlier.removed_at or is_later
    if is_new or (earlier and earlier.role != invite.role == "manager"):
        _use(db, invite, body)
    add_member(db, invite.dataset_id, user_id, invite.role)
    member = db.scalars(own).one()
    if body.participant and not member.participant:
        _identify(db, invite, member, body.participant)
    if is_new:
        _take_terms(db, invite, member)


def accept_invite(site: Site, address: str, code: str, body: Acceptance) -> str:
    """Join with a new account, or with an existing one and its password. Returns a token."""
    invite, username = live_invite(site, address, code), body.username
    with site.read() as db:
        user = find_user(db, username)
    if user and not passwords.password_matches(site, address, username, user, body.password):
        raise ConflictError(
            f"The name {username!r} is taken. Choose another, or give its password."
        )
    password_hash = None if user else passwords.hash_new_password(body.password)
    with site.write() as db:
        user = user or accounts.add_user(db, username, password_hash)
        join(db, invite, user.id, Joining(agrees=body.agrees))
        return accounts.issue_token(db, user, "api", "From an invite")


def participate(site: Site, address: str, code: str, body: Participation) -> str:
    """Makes an account with no password, and returns its token. An ID never opens one."""
    invite = live_invite(site, address, code)
    with site.write() as db:
        known = select(Member.id).filter_by(dataset_id=invite.dataset_id)
        if db.scalar(known.filter_by(participant_key=username_key(body.participant))):
            raise _started()
        user = accounts.add_user(db, f"participant-{secrets.token_hex(4)}", None)
        join(db, invite, user.id, Joining(**body.model_dump()))
        return accounts.issue_token(db, user, "api", "From an invite")


def return_token(db: Session, dataset: Dataset, member_id: int) -> str:
    """Only for an account that opens nothing but an annotator's part in this dataset."""
    member = db.get(Member, member_id)
    if member is None or member.dataset_id != dataset.id:
        raise NotFoundError("The dataset has no such member.")
    user = db.get_one(User, member.user_id)
    seats = db.scalars(select(Member.role).filter_by(user_id=user.id)).all()
    if not member.participant or user.password_hash or user.is_admin or seats != ["annotator"]:
        raise ConflictError("That account is more than a participant's here. Ask an admin.")
    return accounts.issue_token(db, user, "link")


def _use(db: Session, invite: Invite, body: Joining) -> None:
    if invite.consent.strip() and not body.agrees:
        raise InvalidError("This invite has a text that you must agree to first.", "consent")
    has_room = Invite.max_uses.is_(None) | (Invite.uses < Invite.max_uses)
    used = update(Invite).where(Invite.id == invite.id, has_room).values(uses=Invite.uses + 1)
    if not db.scalar(used.returning(Invite.id)):
        raise ConflictError("All the places of this invite are taken.", "full")


def _identify(db: Session, invite: Invite, member: Member, participant: str) -> None:
    if invite.role != "annotator":
        raise InvalidError("Only an invite for annotators takes participants.")
    if re.search(r"[{}%$]|^ASSIGNMENT_ID_NOT_AVAILABLE$", participant):
        raise InvalidError(
            "The link has a placeholder in place of your ID. Open it from the study."
        )
    member.participant, member.participant_key = participant, username_key(participant)
    try:
        db.flush()
    except IntegrityError as error:
        raise _started() from error


def _take_terms(db: Session, invite: Invite, member: Member) -> None:
    member.invite_id = invite.id
    if invite.consent.strip():
        member.consent, member.consented_at = invite.consent, now()
    if invite.completion_code or invite.completion_url:
        member.completion_code, member.completion_url = (
            invite.completion_code,
            invite.completion_url,
        )
    if invite.cap and member.role == "annotator":  # a second round is on top of the first
        done = count_done(db, member.dataset_id, member.user_id)
        member.cap = min(invite.cap + done, LARGEST_INTEGER)


def _started() -> ConflictError:
    return ConflictError(
        "Someone has started with this ID already. Go on in the browser that you started in, "
        "or ask the researcher for a link.",
        "started",
    )
