"""The routes for making invites and for joining by them."""

from fastapi import APIRouter, Request
from sqlalchemy import delete

from midrib.server.core.access.completion_codes import completion_for, is_paid
from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.access.schemas import ResetLink, TokenBody
from midrib.server.core.errors import ForbiddenError
from midrib.server.core.members import invite_places
from midrib.server.features.invites import actions, participants
from midrib.server.features.invites.schemas import (
    Acceptance,
    ClosedDataset,
    InviteLink,
    InviteSummary,
    InviteView,
    Joining,
    NewInvite,
    Participation,
)
from midrib.server.store.tables import Dataset, Invite, Token
from midrib.server.web.caller import Caller, ClientAddress, CurrentSite, public_url
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["invites"])


@router.post("/datasets/{dataset_id}/invites")
def create_invite(
    dataset_id: PathId, body: NewInvite, caller: Caller, request: Request
) -> InviteLink:
    """Makes a link by which people join, until it expires or is full.

    The link may be given the ending `?participant=ID`.
    """
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        code, invite = actions.create_invite(db, dataset, user.id, body)
        summary = actions.summary_of(db, invite).model_dump()
    return InviteLink(**summary, code=code, url=f"{public_url(request)}/join/{code}")


@router.get("/datasets/{dataset_id}/invites")
def list_invites(dataset_id: PathId, caller: Caller) -> list[InviteSummary]:
    """Lists the invites that still work. Their codes are not stored, so they are not shown."""
    with caller.reading() as (db, user):
        of_dataset = actions.valid_invites().where(
            Dataset.id == managed_dataset(db, user, dataset_id).id
        )
        return [
            actions.summary_of(db, i) for i in db.scalars(of_dataset.order_by(Invite.id.desc()))
        ]


@router.delete("/datasets/{dataset_id}/invites/{invite_id}", status_code=204)
def revoke_invite(dataset_id: PathId, invite_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        db.execute(delete(Invite).filter_by(id=invite_id, dataset_id=dataset.id))


@router.post("/datasets/{dataset_id}/members/{member_id}/link")
def create_return_link(
    dataset_id: PathId, member_id: PathId, caller: Caller, request: Request
) -> ResetLink:
    """Makes a sign-in link for a participant who has lost theirs. It works once, within a day."""
    with caller.writing() as (db, user):
        secret = participants.issue_return_token(
            db, managed_dataset(db, user, dataset_id), member_id, user.id
        )
    return ResetLink(url=f"{public_url(request)}/sign-in#{secret}")


@router.get("/me/closed-datasets")
def list_closed_datasets(caller: Caller) -> list[ClosedDataset]:
    """Lists the caller's completion codes for datasets that they can no longer open."""
    with caller.reading() as (db, user):
        return participants.closed_datasets(db, user)


@router.get("/invites/{code}")
def read_invite(code: str, site: CurrentSite, address: ClientAddress) -> InviteView:
    invite = actions.find_valid_invite(site, address, code)
    with site.read() as db:
        dataset = db.get_one(Dataset, invite.dataset_id)
        is_full = invite_places.is_full(db, invite)
    derived = {"dataset_name": dataset.name, "is_study": dataset.is_study, "is_full": is_full}
    codes = {
        "is_paid": is_paid(invite),
        "if_full": completion_for(invite, "nothing_left" if is_full else None),
        "if_declined": completion_for(invite, "no_consent" if invite.consent.strip() else None),
    }
    return InviteView.model_validate(vars(invite) | derived | codes)


@router.post("/invites/{code}/accept")
def accept_invite(
    code: str, body: Acceptance, site: CurrentSite, address: ClientAddress
) -> TokenBody:
    """Joins with a new account, or with an existing one and its password."""
    return TokenBody(token=actions.accept_invite(site, address, code, body))


@router.post("/invites/{code}/participate")
def participate(
    code: str, body: Participation, site: CurrentSite, address: ClientAddress
) -> TokenBody:
    """Joins with a new account that has no password. Each ID can do so once in a dataset.

    With a further invite to that dataset, the ID gets a sign-in that is limited to the new work.
    """
    return TokenBody(token=participants.participate(site, address, code, body))


@router.post("/invites/{code}/join", status_code=204)
def join_as_caller(
    code: str, caller: Caller, address: ClientAddress, body: Joining | None = None
) -> None:
    """Joins with the account that is signed in."""
    with caller.reading():
        pass  # authenticate first, so that a stranger cannot try codes here
    invite = actions.find_valid_invite(caller.site, address, code)
    with caller.writing() as (db, user):
        if user.only_dataset and (user.only_dataset, "annotator") != (
            invite.dataset_id,
            invite.role,
        ):
            raise ForbiddenError("This sign-in is only for your work in one dataset.", "limited")
        actions.join(db, invite, user.id, body or Joining())
        # The account's owner has taken over, so end the sign-ins that were made with the ID alone.
        if user.only_dataset is None:
            by_id = delete(Token).filter_by(user_id=user.id, dataset_id=invite.dataset_id)
            db.execute(by_id.where(Token.since.is_not(None)))
