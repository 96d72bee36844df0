"""The model check looks at what is finished, and starts what the dataset's model has to do."""

from collections.abc import Sequence

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model import models
from midrib.server.core.dataset_model.finished import lacks_proposals_of
from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.model_jobs import (
    MODEL_CHECK,
    MODEL_PROPOSALS,
    MODEL_TRAINING,
    ProposingOrder,
    TrainingOrder,
)
from midrib.server.core.items.proposals import clear_proposals
from midrib.server.features.dataset_model import planning
from midrib.server.features.dataset_model.finished_pictures import list_finished
from midrib.server.features.dataset_model.planning import FinishedPicture
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.presence import live_services
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, DatasetModel, Item, Job


def check_model(job: JobRun[Subject]) -> None:
    dataset_id = job.payload.id
    with job.site.read() as db:
        if db.get_one(Dataset, dataset_id).deleted_at:
            return
    pictures, test_keys = list_finished(job, dataset_id)
    with job.site.write() as db:
        dataset = lock_dataset(db, dataset_id)
        for kind in (MODEL_CHECK, MODEL_PROPOSALS):
            kind.forget_failures(db, [dataset_id])
        live = (
            *models.models_with_files(db, dataset_id),
            *models.models_in(db, dataset_id, "training"),
        )
        if spoiled := [model for model in live if test_keys.intersection(model.picture_keys or ())]:
            models.withdraw(db, dataset_id, spoiled)
        if "gpu" not in live_services(db):
            models.stop_model_jobs(db, dataset_id)
        elif not dataset.deleted_at:
            _start_proposing(db, dataset, pictures)
            if dataset.trains_model:
                _start_training(db, dataset_id, pictures)
    _take_back_proposals(job)


def _start_proposing(db: Session, dataset: Dataset, pictures: Sequence[FinishedPicture]) -> None:
    usable = models.models_in(db, dataset.id, "current", "candidate")
    if not any(models.is_in_use(dataset, model) for model in usable):
        return
    seen_by = {model.id: set(model.picture_keys or ()) for model in usable}
    unseen = planning.plan_scoring(pictures, seen_by)

    def has_work(model: DatasetModel) -> bool:
        scored = {item: truth_key for item, (truth_key, _) in model.picture_scores.items()}
        lacking = exists().where(Item.dataset_id == dataset.id, lacks_proposals_of(model.id))
        is_unscored = bool(unseen[model.id]) and unseen[model.id] != scored
        return model.state == "candidate" or is_unscored or bool(db.scalar(select(lacking)))

    if any(map(has_work, usable)):
        db.execute(delete(Job).where(MODEL_PROPOSALS.is_about([dataset.id]), Job.state == "queued"))
        MODEL_PROPOSALS.add(db, [ProposingOrder(id=dataset.id, unseen=unseen)])


def _start_training(db: Session, dataset_id: int, pictures: Sequence[FinishedPicture]) -> None:
    if models.models_in(db, dataset_id, "training"):
        return
    in_dataset = DatasetModel.dataset_id == dataset_id
    truths = select(DatasetModel.truth_keys).where(in_dataset, DatasetModel.truth_keys.is_not(None))
    last_truths = db.scalar(truths.order_by(DatasetModel.id.desc()).limit(1)) or {}
    start, current = _warm_start(db, dataset_id), models.current_model(db, dataset_id)
    if not start and models.models_in(db, dataset_id, "candidate"):
        return  # it was given, and is the start once it has been accepted
    inherited = set(start.picture_keys or ()) if start else set()
    seen = inherited.union(current.picture_keys or ()) if current else inherited
    if not (chosen := planning.plan_training(pictures, last_truths, seen)):
        return
    models.forget_stopped(db, dataset_id)
    keys = sorted(inherited.union(picture.picture_key for picture in chosen))
    model = DatasetModel(dataset_id=dataset_id, state="training", pictures=len(keys))
    model.picture_keys = keys
    model.truth_keys = planning.truth_keys_of([each for each in pictures if not each.is_val])
    db.add(model)
    db.flush()
    item_ids, start_id = [picture.item_id for picture in chosen], start.id if start else None
    order = TrainingOrder(id=dataset_id, model_id=model.id, item_ids=item_ids, start_id=start_id)
    MODEL_TRAINING.add(db, [order])


def _warm_start(db: Session, dataset_id: int) -> DatasetModel | None:
    """The latest model, unless that was given to the dataset and has yet to prove itself."""
    latest_first = reversed(models.models_with_files(db, dataset_id))
    return next((m for m in latest_first if not m.is_given or m.state == "current"), None)


def _take_back_proposals(job: JobRun[Subject]) -> None:
    """With no current model, those of earlier ones go. Each may have seen a test picture."""
    dataset_id = job.payload.id
    outdated = select(Item.id).filter_by(dataset_id=dataset_id, stage="outlining")
    outdated = outdated.filter_by(proposed_by="dataset").order_by(Item.id)
    while True:
        with job.writing() as db:
            item_ids = db.scalars(outdated.limit(lifecycle.SMALL_CHUNK)).all()
            if not item_ids or models.current_model(db, dataset_id):
                return
            for item_id in item_ids:
                if (item := lifecycle.lock_item(db, item_id)).proposed_by == "dataset":
                    clear_proposals(db, item)
                    lifecycle.ask_general_model(db, item)
            sweep_soon(db)
