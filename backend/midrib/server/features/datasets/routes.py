from typing import Annotated

from fastapi import APIRouter, Query

from midrib.server.features.datasets import actions
from midrib.server.features.datasets.dashboard import view_dashboard
from midrib.server.features.datasets.schemas import Dashboard, DatasetChange, DatasetView, Progress
from midrib.server.store.database import now
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId
from midrib.server.work import access
from midrib.server.work.dataset_settings import NewDataset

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
        seats = access.seats_of(db, user, deleted=deleted)
        return [actions.view_dataset(db, s) for s in seats if not deleted or s.role == "manager"]


@router.get("/datasets/{dataset_id}")
def read_dataset(dataset_id: PathId, caller: Caller) -> DatasetView:
    with caller.reading() as (db, user):
        return actions.view_dataset(db, access.seat_in(db, user, dataset_id))


@router.patch("/datasets/{dataset_id}", status_code=204)
def change_dataset(dataset_id: PathId, body: DatasetChange, caller: Caller) -> None:
    """The settings on votes also apply to the items that have a decision."""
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
        return actions.count_progress(db, access.seat_in(db, user, dataset_id).dataset_id)


@router.get("/datasets/{dataset_id}/dashboard")
def read_dashboard(dataset_id: PathId, caller: Caller) -> Dashboard:
    with caller.reading() as (db, user):
        return view_dashboard(db, access.watched_dataset(db, user, dataset_id).id)
