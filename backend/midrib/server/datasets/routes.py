from typing import Annotated

from fastapi import APIRouter, Query

from midrib.server.caller import Caller
from midrib.server.database import now
from midrib.server.datasets import access, actions
from midrib.server.datasets.schemas import DatasetChange, DatasetView, NewDataset, Progress
from midrib.server.datasets.tables import Dataset
from midrib.server.fields import PathId

router = APIRouter(tags=["datasets"])


@router.post("/datasets")
def create_dataset(body: NewDataset, caller: Caller) -> DatasetView:
    with caller.writing() as (db, user):
        return actions.view_dataset(db, actions.create_dataset(db, user, body))


@router.get("/datasets")
def list_datasets(
    caller: Caller,
    deleted: Annotated[bool, Query(description="Those that the caller can restore.")] = False,
) -> list[DatasetView]:
    with caller.reading() as (db, user):
        found = access.visible_datasets(user, deleted=deleted).order_by(Dataset.id.desc())
        seats = [access.Seat(user, *row) for row in db.execute(found)]
        return [actions.view_dataset(db, s) for s in seats if not deleted or s.role == "manager"]


@router.get("/datasets/{dataset_id}")
def read_dataset(dataset_id: PathId, caller: Caller) -> DatasetView:
    with caller.reading() as (db, user):
        return actions.view_dataset(db, access.seat_in(db, user, dataset_id))


@router.patch("/datasets/{dataset_id}", status_code=204)
def change_dataset(dataset_id: PathId, body: DatasetChange, caller: Caller) -> None:
    """A new `votes_needed` or `rule` also applies to the items that have a decision."""
    with caller.writing() as (db, user):
        actions.change_dataset(db, access.managed_dataset(db, user, dataset_id), body)


@router.delete("/datasets/{dataset_id}", status_code=204)
def delete_dataset(dataset_id: PathId, caller: Caller) -> None:
    """Hides it, with its invites and releases, until it is restored. Nothing is erased."""
    with caller.writing() as (db, user):
        access.managed_dataset(db, user, dataset_id).deleted_at = now()


@router.post("/datasets/{dataset_id}/restore", status_code=204)
def restore_dataset(dataset_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        access.managed_dataset(db, user, dataset_id, deleted=True).deleted_at = None


@router.get("/datasets/{dataset_id}/progress")
def read_progress(dataset_id: PathId, caller: Caller) -> Progress:
    with caller.reading() as (db, user):
        return actions.count_progress(db, access.seat_in(db, user, dataset_id).dataset)
