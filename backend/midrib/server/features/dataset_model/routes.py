"""The routes of a dataset's model, and of finished regions."""

from fastapi import APIRouter

from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.features.dataset_model import actions, regions
from midrib.server.features.dataset_model.corrections import Corrections, count_corrections
from midrib.server.features.dataset_model.schemas import ModelStatus, RegionBody
from midrib.server.features.dataset_model.status import view_status
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["dataset model"])


@router.get("/datasets/{dataset_id}/model")
def read_model_status(dataset_id: PathId, caller: Caller) -> ModelStatus:
    with caller.reading() as (db, user):
        return view_status(db, viewable_dataset(db, user, dataset_id))


@router.delete("/datasets/{dataset_id}/model", status_code=204)
def discard_models(dataset_id: PathId, caller: Caller) -> None:
    """Withdraws the dataset's models and their proposals. If it learns, it starts afresh."""
    with caller.writing() as (db, user):
        actions.discard_models(db, managed_dataset(db, user, dataset_id).id)


@router.post("/datasets/{dataset_id}/model/training", status_code=204)
def retry_model_training(dataset_id: PathId, caller: Caller) -> None:
    """Tries again after a failure, or after a training was cancelled."""
    with caller.writing() as (db, user):
        actions.retry(db, managed_dataset(db, user, dataset_id).id)


@router.delete("/datasets/{dataset_id}/model/training", status_code=204)
def cancel_model_training(dataset_id: PathId, caller: Caller) -> None:
    """Cancels the training, if there is one. The next starts when more pictures are finished."""
    with caller.writing() as (db, user):
        actions.cancel_training(db, managed_dataset(db, user, dataset_id).id)


@router.get("/datasets/{dataset_id}/corrections")
def read_corrections(dataset_id: PathId, caller: Caller) -> Corrections:
    """Says how many corrections the dataset's outlines have needed, over time."""
    with caller.reading() as (db, user):
        return count_corrections(db, viewable_dataset(db, user, dataset_id).id)


@router.put("/tasks/{task_id}/region", status_code=204)
def hand_in_region(task_id: PathId, body: RegionBody, caller: Caller) -> None:
    """Lets the dataset's model learn from the part of an outline task that is finished."""
    with caller.writing() as (db, user):
        regions.hand_in(db, caller.site.storage, user, task_id, body)


@router.delete("/tasks/{task_id}/region", status_code=204)
def take_back_region(task_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        regions.take_back(db, user, task_id)
