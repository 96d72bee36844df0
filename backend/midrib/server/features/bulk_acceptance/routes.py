"""The routes by which a manager accepts a model's proposals for all remaining pictures."""

from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.core.fields import Count
from midrib.server.features.bulk_acceptance import actions
from midrib.server.features.bulk_acceptance.schemas import (
    BulkAcceptanceView,
    NewBulkAcceptance,
    Rest,
    RestQuery,
)
from midrib.server.store.tables import BulkAcceptance
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PageSize, PathId

router = APIRouter(prefix="/datasets/{dataset_id}/model", tags=["dataset model"])


@router.get("/rest")
def count_rest(dataset_id: PathId, query: Annotated[RestQuery, Query()], caller: Caller) -> Rest:
    """Counts the pictures that accepting the rest would take, and those that it would leave."""
    with caller.reading() as (db, user):
        return actions.count_rest(db, managed_dataset(db, user, dataset_id), user.id, query)


@router.post("/acceptances", status_code=202)
def accept_rest(
    dataset_id: PathId, caller: Caller, body: NewBulkAcceptance | None = None
) -> BulkAcceptanceView:
    """Makes the remaining pictures final and unchecked, as the dataset's model proposed them."""
    body = body or NewBulkAcceptance()
    with caller.writing() as (db, user):
        acceptance = actions.start(db, managed_dataset(db, user, dataset_id).id, user.id, body)
        return actions.view_acceptance(db, acceptance)


@router.get("/acceptances")
def list_bulk_acceptances(
    dataset_id: PathId, caller: Caller, offset: Count = 0, limit: PageSize = 20
) -> list[BulkAcceptanceView]:
    """Lists a page of the times that the rest was accepted, newest first."""
    with caller.reading() as (db, user):
        found = select(BulkAcceptance).filter_by(
            dataset_id=viewable_dataset(db, user, dataset_id).id
        )
        page = found.order_by(BulkAcceptance.id.desc()).offset(offset).limit(limit)
        return [actions.view_acceptance(db, acceptance) for acceptance in db.scalars(page).all()]


@router.post("/acceptances/{acceptance_id}/undo", status_code=202)
def undo_bulk_acceptance(
    dataset_id: PathId, acceptance_id: PathId, caller: Caller
) -> BulkAcceptanceView:
    """Its items await an outline again, except those on which someone has worked since."""
    with caller.writing() as (db, user):
        acceptance = actions.undo(
            db, managed_dataset(db, user, dataset_id).id, user.id, acceptance_id
        )
        return actions.view_acceptance(db, acceptance)
