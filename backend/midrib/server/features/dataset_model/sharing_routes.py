"""The routes by which a dataset's model is downloaded, uploaded, and given to another dataset."""

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.limits import MAX_MODEL_BYTES
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.core.fields import Count, Schema
from midrib.server.features.dataset_model import sharing
from midrib.server.features.dataset_model.schemas import ModelView
from midrib.server.store.tables import Dataset
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import RESUMABLE_ZIP_ROUTE, resumable_zip
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/datasets/{dataset_id}/model", tags=["dataset model"])


class ModelGift(Schema):
    to: Count = Field(description="The id of another dataset that the caller manages.")


@router.get("/download", **RESUMABLE_ZIP_ROUTE)
def download_dataset_model(dataset_id: PathId, caller: Caller, request: Request) -> Response:
    """Downloads the current model, as a zip that `midrib detect` and `midrib segment` take."""
    with caller.reading() as (db, user):
        dataset = viewable_dataset(db, user, dataset_id)
        name, model = f"{dataset.name}-model", sharing.zip_of_current(db, dataset)
    return resumable_zip(request, caller.site.storage, model.digest, model.size, name)


@router.post("/gifts", status_code=202)
def give_dataset_model(dataset_id: PathId, body: ModelGift, caller: Caller) -> ModelView:
    """Gives a copy of the current model to another dataset. The reply describes the copy."""
    with caller.writing() as (db, user):
        source, receiver = (managed_dataset(db, user, each) for each in (dataset_id, body.to))
        given = sharing.give_from(db, source, receiver)
        return ModelView.model_validate(given)


@router.post("/upload", **upload_route_options(Schema))
async def upload_dataset_model(dataset_id: PathId, caller: Caller, request: Request) -> ModelView:
    """Gives the dataset a trained model: its zip, or its `card.json` and `model.safetensors`."""

    def authorize(db: Session, user: Identity) -> Dataset:
        sharing.require_photographs(dataset := managed_dataset(db, user, dataset_id))
        return dataset

    files, _ = await receive_files(request, caller, authorize, Schema, max_bytes=MAX_MODEL_BYTES)

    def give() -> ModelView:
        with caller.reading() as (db, user):
            structure = authorize(db, user).structure
        model = sharing.store_uploaded(caller.site.storage, files, structure)
        with caller.writing() as (db, user):
            return ModelView.model_validate(sharing.give(db, authorize(db, user), model))

    return await run_in_threadpool(give)
