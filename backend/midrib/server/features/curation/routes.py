"""The routes for curations and duplicates."""

from functools import partial

from fastapi import APIRouter, Request
from sqlalchemy import select, update
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.errors import InvalidError
from midrib.server.core.fields import Count, Schema
from midrib.server.features.curation import actions
from midrib.server.features.curation.coverage import missing_label_notes
from midrib.server.features.curation.jobs import DUPLICATES
from midrib.server.features.curation.schemas import CurationView, DuplicatesReport, NewCuration
from midrib.server.store.tables import Curation
from midrib.server.web.caller import Caller
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PageSize, PathId

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["curation"])


@router.post("/curations", status_code=202)
def create_curation(dataset_id: PathId, body: NewCuration, caller: Caller) -> CurationView:
    """Applies one action to a selection of items. Up to 200 items are done before the reply."""
    with caller.reading() as (db, user):
        counted = actions.count_selected(db, managed_dataset(db, user, dataset_id), body)
    with caller.writing() as (db, user):
        curation = actions.start(db, managed_dataset(db, user, dataset_id), body, *counted)
        view = actions.view_curation(db, curation)
    if view.state == "done":
        # This reads every label, so it is kept out of the writing transaction.
        with caller.reading() as (db, _):
            view.notes = missing_label_notes(db, curation)
    if view.notes:
        with caller.writing() as (db, _):
            db.execute(update(Curation).filter_by(id=view.id).values(notes=view.notes))
    return view


@router.post("/curations/sheet", **upload_route_options(Schema))
async def curate_from_sheet(dataset_id: PathId, caller: Caller, request: Request) -> CurationView:
    """Sets labels and splits from a CSV with the columns `name`, and `label` or `split`."""
    authorize = partial(managed_dataset, dataset_id=dataset_id)
    files, _ = await receive_files(request, caller, authorize, Schema)
    if len(files) > 1:
        raise InvalidError("Send one CSV at a time.")

    def start() -> CurationView:
        with caller.writing() as (db, user):
            curation = actions.start_from_csv(db, authorize(db, user), *files[0])
            return actions.view_curation(db, curation)

    return await run_in_threadpool(start)


@router.get("/curations")
def list_curations(
    dataset_id: PathId, caller: Caller, offset: Count = 0, limit: PageSize = 20
) -> list[CurationView]:
    """Lists a page of the dataset's curations, newest first."""
    with caller.reading() as (db, user):
        of_dataset = select(Curation).filter_by(dataset_id=managed_dataset(db, user, dataset_id).id)
        latest = db.scalars(
            of_dataset.order_by(Curation.id.desc()).offset(offset).limit(limit)
        ).all()
        return [actions.view_curation(db, curation) for curation in latest]


@router.post("/curations/{curation_id}/undo", status_code=202)
def undo_curation(dataset_id: PathId, curation_id: PathId, caller: Caller) -> CurationView:
    """Undoes a curation, in any order. Values that an item was given since then stay."""
    with caller.writing() as (db, user):
        curation = actions.undo(db, managed_dataset(db, user, dataset_id), curation_id)
        return actions.view_curation(db, curation)


@router.post("/duplicates", status_code=202)
def find_duplicates(dataset_id: PathId, caller: Caller) -> DuplicatesReport:
    """Looks for pictures that are the same, or nearly so, among the items not set aside."""
    with caller.writing() as (db, user):
        return DUPLICATES.request(db, managed_dataset(db, user, dataset_id).id)


@router.get("/duplicates")
def read_duplicates(dataset_id: PathId, caller: Caller) -> DuplicatesReport | None:
    """Returns the duplicates that the last search found."""
    with caller.reading() as (db, user):
        return DUPLICATES.latest(db, managed_dataset(db, user, dataset_id).id)
