"""The routes for datasets."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from midrib.server.core.access import permissions
from midrib.server.core.dataset_settings import NewDataset
from midrib.server.features.datasets import actions
from midrib.server.features.datasets.dashboard import view_dashboard
from midrib.server.features.datasets.schemas import Dashboard, DatasetChange, DatasetView, Progress
from midrib.server.store.tables import Dataset
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["datasets"])


@router.post("/datasets")
def create_dataset(body: NewDataset, caller: Caller) -> DatasetView:
    with caller.writing() as (db, user):
        return actions.view_dataset(db, actions.create_dataset(db, user, body))


@router.get("/datasets")
def list_datasets(
    caller: Caller,
    deleted: Annotated[bool, Query(description="List those in the bin instead.")] = False,
) -> list[DatasetView]:
    with caller.reading() as (db, user):
        memberships = permissions.list_memberships(db, user, deleted=deleted)
        return [
            actions.view_dataset(db, s) for s in memberships if not deleted or s.role == "manager"
        ]


@router.get("/datasets/{dataset_id}")
def read_dataset(dataset_id: PathId, caller: Caller) -> DatasetView:
    with caller.reading() as (db, user):
        return actions.view_dataset(db, permissions.get_membership(db, user, dataset_id))


@router.patch("/datasets/{dataset_id}", status_code=204)
def change_dataset(dataset_id: PathId, body: DatasetChange, caller: Caller) -> None:
    """Changes settings. Those about votes also apply to the items that already have a decision."""
    with caller.writing() as (db, user):
        actions.change_dataset(db, permissions.managed_dataset(db, user, dataset_id), body)


@router.delete("/datasets/{dataset_id}", status_code=204)
def delete_dataset(
    dataset_id: PathId,
    caller: Caller,
    purge: Annotated[
        bool, Query(description="Deletes it for good, with its files. It may be in the bin.")
    ] = False,
) -> None:
    """Puts the dataset in the bin, with its invites and releases, or purges it for good."""
    with caller.writing() as (db, user):
        is_in_bin = purge and db.scalar(select(Dataset.deleted_at).filter_by(id=dataset_id))
        dataset = permissions.managed_dataset(db, user, dataset_id, deleted=bool(is_in_bin))
        actions.put_in_bin(db, dataset)
        if purge:
            actions.start_purge(db, dataset)


@router.post("/datasets/{dataset_id}/restore", status_code=204)
def restore_dataset(dataset_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.restore_from_bin(
            db, permissions.managed_dataset(db, user, dataset_id, deleted=True)
        )


@router.get("/datasets/{dataset_id}/progress")
def read_progress(dataset_id: PathId, caller: Caller) -> Progress:
    with caller.reading() as (db, user):
        return actions.progress_for(db, permissions.get_membership(db, user, dataset_id))


@router.get("/datasets/{dataset_id}/dashboard")
def read_dashboard(dataset_id: PathId, caller: Caller) -> Dashboard:
    with caller.reading() as (db, user):
        return view_dashboard(db, permissions.viewable_dataset(db, user, dataset_id).id)
