"""Makes invites, and lets people join a dataset by them."""

import re
from datetime import timedelta

from sqlalchemy import Select, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from midrib.server.core.access import accounts, passwords, rate_limits
from midrib.server.core.access.completion_codes import completion_sentence, is_paid
from midrib.server.core.access.erased_ids import refuse_if_erased
from midrib.server.core.access.identity import digest_of, find_user, new_secret, username_key
from midrib.server.core.access.permissions import add_member
from midrib.server.core.access.teams import refresh_open_teams
from midrib.server.core.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from midrib.server.core.fields import LARGEST_INTEGER
from midrib.server.core.members import invite_places
from midrib.server.core.members.participation import count_picks
from midrib.server.core.members.workload import record_outcome_of
from midrib.server.core.tasks.past_work import count_done
from midrib.server.features.invites.schemas import Acceptance, InviteSummary, Joining, NewInvite
from midrib.server.site import Site
from midrib.server.store.database import for_update, now
from midrib.server.store.tables import Dataset, Invite, Member, User


def create_invite(
    db: Session, dataset: Dataset, maker_id: int, body: NewInvite
) -> tuple[str, Invite]:
    if body.cap and dataset.is_study:
        raise InvalidError(
            "In a study everyone sees every shape, so the invite cannot limit the number of items."
        )
    if body.outcome_codes and not (body.completion_code or body.completion_url):
        raise InvalidError("Codes for other outcomes need a completion code or address too.")
    code, expiry = new_secret(), now() + timedelta(days=body.days)
    terms = body.model_dump(exclude={"days"}) | {"created_by": maker_id}
    invite = Invite(
        dataset_id=dataset.id, digest=digest_of(code), expires_at=expiry, uses=0, **terms
    )
    db.add(invite)
    db.flush()
    return code, invite


def summary_of(db: Session, invite: Invite) -> InviteSummary:
    maker = db.get(User, invite.created_by) if invite.created_by else None
    derived = {
        "uses": invite_places.count_taken(db, invite),
        "created_by": maker and maker.username,
    }
    return InviteSummary.model_validate(vars(invite) | derived)


def valid_invites() -> Select[Invite]:
    return (
        select(Invite).join(Dataset).where(Invite.expires_at > now(), Dataset.deleted_at.is_(None))
    )


def find_valid_invite(site: Site, address: str, code: str) -> Invite:
    """Finds the invite, or counts a failed attempt.

    A right code works even from an address that is over its limit, since a code cannot be guessed
    and a classroom shares an address.
    """
    limits = rate_limits.invite_limits(address)
    with site.read() as db:
        if invite := db.scalar(valid_invites().where(Invite.digest == digest_of(code))):
            return invite
        rate_limits.enforce_limits(db, limits)
    with site.write() as db:
        rate_limits.count_failure(db, limits)
    raise NotFoundError("This invite has expired or is not known. Ask for a new link.")


def join(db: Session, invite: Invite, user_id: int, body: Joining) -> None:
    """Makes someone a member on the invite's terms.

    Taking the same invite again, or an older one, uses no place and changes no terms.
    """
    db.execute(for_update(select(User.id).filter_by(id=user_id)))
    this_member = select(Member).filter_by(dataset_id=invite.dataset_id, user_id=user_id)
    earlier = db.scalar(for_update(this_member))
    if earlier and earlier.removed_at and earlier.removed_at > invite.created_at:
        code = completion_sentence(earlier, earlier.outcome or "excluded")
        raise ForbiddenError(f"You were removed after this link was made. Ask for a new one.{code}")
    if earlier:
        record_outcome_of(db, earlier)  # before new terms replace those that earned it
    is_new = earlier is None or earlier.removed_at or is_new_round(earlier, invite)
    is_promotion = earlier and earlier.role != invite.role == "manager"
    if earlier and is_promotion and not is_new and invite.id in earlier.taken_invites:
        raise ForbiddenError("A manager has changed your role. Ask for a new link.")
    add_member(db, invite.dataset_id, user_id, invite.role)
    member = db.scalars(this_member).one()
    if member.teams:
        refresh_open_teams(db, invite.dataset_id)
    gives_id = body.participant and not member.participant
    if body.participant and gives_id:
        _set_participant_id(db, invite, member, body.participant)
    if (earlier is None or gives_id) and invite.role == "annotator":
        _refuse_second_account(db, invite, member)
    if is_new or is_promotion:
        _consume_invite(db, invite, body)
    if is_new:
        _apply_terms(db, invite, member)
    elif is_promotion:
        member.taken_invites = [*member.taken_invites, invite.id]


def accept_invite(site: Site, address: str, code: str, body: Acceptance) -> str:
    """Joins with a new account, or with an existing one and its password. Returns a token."""
    invite, username = find_valid_invite(site, address, code), body.username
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


def is_new_round(member: Member, invite: Invite) -> bool:
    """Whether the invite gives the member new terms.

    An older invite does so only if it is paid and their last round is over. Otherwise it would be a
    way round a newer one's cap.
    """
    if member.role != invite.role or invite.id in member.taken_invites:
        return False
    return member.invite_id < invite.id or (is_paid(invite) and member.outcome is not None)


def member_with_id(db: Session, dataset_id: int, participant: str) -> Member | None:
    """The member with that participant ID, even if they gave the ID only to another dataset."""
    key = username_key(participant)
    members = select(Member).filter_by(dataset_id=dataset_id)
    accounts_with_id = select(Member.user_id).filter_by(participant_key=key)
    unnamed = members.where(Member.participant.is_(None), Member.user_id.in_(accounts_with_id))
    return db.scalar(members.filter_by(participant_key=key)) or db.scalar(unnamed.limit(1))


def _consume_invite(db: Session, invite: Invite, body: Joining) -> None:
    if invite.consent.strip() and not body.agrees:
        raise InvalidError("This invite has a text that you must agree to first.", "consent")
    if db.scalar(for_update(select(Invite.id).filter_by(id=invite.id))) is None:
        raise NotFoundError("This invite has just been revoked. Ask for a new link.")
    if not invite_places.take_place(db, invite.id):
        raise ConflictError("All the places of this invite are taken.", "full")


def _set_participant_id(db: Session, invite: Invite, member: Member, participant: str) -> None:
    if invite.role != "annotator":
        raise InvalidError("Only an invite for annotators takes participants.")
    if re.search(r"[{}%$]|^ASSIGNMENT_ID_NOT_AVAILABLE$", participant):
        raise InvalidError(
            "The link has a placeholder in place of your ID. Open it from the study."
        )
    if member_with_id(db, member.dataset_id, participant) not in (None, member):
        raise started_error()
    member.participant, member.participant_key = participant, username_key(participant)
    try:
        db.flush()
    except IntegrityError as error:
        raise started_error() from error


def _refuse_second_account(db: Session, invite: Invite, member: Member) -> None:
    """Refuses an account if one of its IDs has, or had, another account in the dataset."""
    keys = select(Member.participant_key).filter_by(user_id=member.user_id).distinct()
    for key in filter(None, db.scalars(keys).all()):
        if member_with_id(db, member.dataset_id, key) not in (None, member):
            raise started_error()
        # This comes second, so that one of the two checks sees an erasure that ends between them.
        refuse_if_erased(db, invite, key)


def _apply_terms(db: Session, invite: Invite, member: Member) -> None:
    member.invite_id, member.taken_invites = invite.id, [*member.taken_invites, invite.id]
    member.has_lost_place, member.place_taken_at = False, now()
    if invite.consent.strip():
        member.consent, member.consented_at = invite.consent, now()
    done = count_done(db, member.dataset_id, member.user_id)
    # An invite with no code does not take away one that they are still working for.
    keeps_terms = is_paid(member) and member.outcome is None and not is_paid(invite)
    if not keeps_terms:
        member.completion_code, member.completion_url = (
            invite.completion_code,
            invite.completion_url,
        )
        member.outcome_codes, member.outcome, member.outcome_at = invite.outcome_codes, None, None
        member.done_before = done + count_picks(db, member.id)
        if member.is_cap_from_invite or is_paid(invite):
            member.cap = None
    if invite.cap and member.role == "annotator":  # a second round is on top of the first
        member.cap, member.is_cap_from_invite = min(invite.cap + done, LARGEST_INTEGER), True


def started_error() -> ConflictError:
    return ConflictError(
        "Someone has started with this ID already. Go on in the browser that you started in, "
        "or ask the researcher for a link.",
        "started",
    )
