"""The routes for a dataset's members."""

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import get_membership, managed_dataset, viewable_dataset
from midrib.server.core.tasks.leases import end_leases
from midrib.server.features.members import actions, figures, grid_votes
from midrib.server.features.members.schemas import (
    GridVoteCount,
    MemberChange,
    MemberView,
    NewMember,
    OwnFigures,
)
from midrib.server.store.tables import Dataset
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import CsvResponse, attachment_headers
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["members"])


@router.get("/members")
def list_members(dataset_id: PathId, caller: Caller) -> list[MemberView]:
    with caller.reading() as (db, user):
        return _members(db, user, viewable_dataset(db, user, dataset_id))


@router.get("/members.csv", response_class=CsvResponse)
def download_members(dataset_id: PathId, caller: Caller) -> Response:
    with caller.reading() as (db, user):
        dataset = viewable_dataset(db, user, dataset_id)
        table = figures.members_as_csv(_members(db, user, dataset))
        return CsvResponse(table, 200, attachment_headers(f"{dataset.name} people", "csv"))


@router.get("/figures")
def read_own_figures(dataset_id: PathId, caller: Caller) -> OwnFigures:
    with caller.reading() as (db, user):
        return figures.callers_figures(db, get_membership(db, user, dataset_id), user)


@router.post("/members", status_code=204)
def add_member(dataset_id: PathId, body: NewMember, caller: Caller) -> None:
    """Adds someone who has an account, or brings back someone who was removed.

    It can also make a member a manager. Any other change of role is refused.
    """
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        actions.add_member_by_name(db, dataset, body)


@router.patch("/members/{member_id}", status_code=204)
def change_member(
    dataset_id: PathId, member_id: PathId, body: MemberChange, caller: Caller
) -> None:
    """Changes a member.

    Excluding them reopens their items, and undoing that counts their votes again.
    """
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        actions.change_member(db, user, dataset, actions.lock_member(db, dataset, member_id), body)


@router.delete("/members/{member_id}", status_code=204)
def remove_member(dataset_id: PathId, member_id: PathId, caller: Caller) -> None:
    """Takes away a member's access. Their votes still count."""
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        actions.remove_member(db, user, actions.lock_member(db, dataset, member_id))


@router.delete("/members/{member_id}/leases", status_code=204)
def release_leases(dataset_id: PathId, member_id: PathId, caller: Caller) -> None:
    """Frees the items that a member has open, so that others can get them."""
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        end_leases(db, actions.lock_member(db, dataset, member_id))


@router.get("/members/{member_id}/grid-votes")
def count_grid_votes(dataset_id: PathId, member_id: PathId, caller: Caller) -> GridVoteCount:
    """Says how many votes would be asked again."""
    with caller.reading() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        return grid_votes.count_grid_votes(db, actions.get_member(db, dataset, member_id))


@router.delete("/members/{member_id}/grid-votes", status_code=204)
def ask_grid_votes_again(dataset_id: PathId, member_id: PathId, caller: Caller) -> None:
    """Stops counting the votes that a member has made in a grid, and moves them to the editor.

    The answers stay stored. Their items open again, to this member too.
    """
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        grid_votes.withdraw(db, actions.lock_member(db, dataset, member_id))


def _members(db: Session, user: Identity, dataset: Dataset) -> list[MemberView]:
    return figures.list_members(
        db, dataset, with_ids=get_membership(db, user, dataset.id).role == "manager"
    )
