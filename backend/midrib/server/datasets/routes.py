from fastapi import APIRouter, Request

from midrib.server.accounts.schemas import Credentials, TokenBody
from midrib.server.caller import Caller, TheSite, public_url
from midrib.server.datasets import access, actions
from midrib.server.datasets.schemas import (
    DatasetChange,
    DatasetView,
    InviteLink,
    InviteView,
    MemberView,
    NewDataset,
    NewInvite,
    NewMember,
    Progress,
)
from midrib.server.datasets.tables import Dataset
from midrib.server.fields import PathId

router = APIRouter(tags=["datasets"])


@router.post("/datasets")
def create_dataset(body: NewDataset, caller: Caller) -> DatasetView:
    with caller.writing() as (db, user):
        return actions.view_dataset(db, actions.create_dataset(db, user, body), "manager")


@router.get("/datasets")
def list_datasets(caller: Caller) -> list[DatasetView]:
    with caller.reading() as (db, user):
        rows = db.execute(access.visible_datasets(user).order_by(Dataset.id.desc())).all()
        return [actions.view_dataset(db, found, access.role_of(user, role)) for found, role in rows]


@router.get("/datasets/{dataset_id}")
def read_dataset(dataset_id: PathId, caller: Caller) -> DatasetView:
    with caller.reading() as (db, user):
        return actions.view_dataset(db, *access.dataset_with_role(db, user, dataset_id))


@router.patch("/datasets/{dataset_id}", status_code=204)
def change_dataset(dataset_id: PathId, body: DatasetChange, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.change_dataset(db, access.managed_dataset(db, user, dataset_id), body)


@router.get("/datasets/{dataset_id}/progress")
def read_progress(dataset_id: PathId, caller: Caller) -> Progress:
    with caller.reading() as (db, user):
        return actions.count_progress(db, access.member_dataset(db, user, dataset_id))


@router.get("/datasets/{dataset_id}/members")
def list_members(dataset_id: PathId, caller: Caller) -> list[MemberView]:
    with caller.reading() as (db, user):
        return actions.list_members(db, access.managed_dataset(db, user, dataset_id))


@router.post("/datasets/{dataset_id}/members", status_code=204)
def add_member(dataset_id: PathId, body: NewMember, caller: Caller) -> None:
    """Adds someone who already has an account."""
    with caller.writing() as (db, user):
        dataset = access.managed_dataset(db, user, dataset_id)
        actions.add_member_by_name(db, dataset, body.username, body.role)


@router.post("/datasets/{dataset_id}/invites")
def create_invite(
    dataset_id: PathId, body: NewInvite, caller: Caller, request: Request
) -> InviteLink:
    """Any number of people can join by the link until it expires."""
    with caller.writing() as (db, user):
        dataset = access.managed_dataset(db, user, dataset_id)
        code, invite = actions.create_invite(db, dataset, body.role)
    url = f"{public_url(request)}/join/{code}"
    return InviteLink(code=code, url=url, expires_at=invite.expires_at)


@router.get("/invites/{code}")
def read_invite(code: str, site: TheSite) -> InviteView:
    with site.read() as db:
        invite = actions.live_invite(db, code)
        name = db.get_one(Dataset, invite.dataset_id).name
        return InviteView(dataset_id=invite.dataset_id, dataset_name=name, role=invite.role)


@router.post("/invites/{code}/accept")
def accept_invite(code: str, body: Credentials, site: TheSite) -> TokenBody:
    """Joins with a new account, or with an existing one if the password is its own."""
    return TokenBody(token=actions.accept_invite(site, code, body.username, body.password))


@router.post("/invites/{code}/join", status_code=204)
def join_as_caller(code: str, caller: Caller) -> None:
    with caller.writing() as (db, user):
        invite = actions.live_invite(db, code)
        actions.add_member(db, invite.dataset_id, user, invite.role)
