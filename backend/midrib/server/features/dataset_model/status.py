"""Says what a dataset's model is doing, and how its models have scored."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.dataset_model.finished import IS_FINISHED, REGION_ID, lacks_proposals_of
from midrib.server.core.dataset_model.models import current_model, is_in_use, models_in
from midrib.server.core.items.model_jobs import MODEL_PROPOSALS, MODEL_TRAINING, jobs_of
from midrib.server.core.items.status import HAS_DECISION
from midrib.server.features.dataset_model.schemas import (
    MOST_COUNTED,
    LearningState,
    ModelStatus,
    ModelView,
)
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Dataset, DatasetModel, FinishedRegion, Item

_MOST_MODELS = 200
_NO_WORKER = (
    "No worker has the models, so nothing can be learned. Whoever runs this server can install "
    "them with `pip install '.[models]'` in Midrib's folder, and start it again."
)


def view_status(db: Session, dataset: Dataset) -> ModelStatus:
    state, failure = _state_of(db, dataset)
    done, total = MODEL_TRAINING.progress(db, dataset.id)
    current = current_model(db, dataset.id)
    unproposed = 0
    if current and is_in_use(dataset, current):
        lacking = Item.dataset_id == dataset.id, lacks_proposals_of(current.id)
        unproposed = db.scalars(select(func.count(Item.id)).where(*lacking)).one()
    latest = select(DatasetModel).filter_by(dataset_id=dataset.id).order_by(DatasetModel.id.desc())
    latest = latest.where(DatasetModel.state.not_in(["training", "failed", "cancelled"]))
    return ModelStatus(
        state=state,
        failure=failure,
        progress=done / max(total, 1) if state == "training" else None,
        finished_pictures=_count_finished(db, dataset.id),
        unproposed=unproposed,
        current=ModelView.model_validate(current) if current else None,
        models=[*map(ModelView.model_validate, db.scalars(latest.limit(_MOST_MODELS)))][::-1],
    )


def _count_finished(db: Session, dataset_id: int) -> int:
    """Overview polls this, so it passes over what awaits an outline, and stops at a limit."""
    items = select(Item.id).filter_by(dataset_id=dataset_id)
    items = items.where(Item.split.is_distinct_from("test"))
    whole = items.where(Item.state.in_(["open", "deciding", *HAS_DECISION]), IS_FINISHED)
    in_part = items.where(Item.id.in_(select(FinishedRegion.item_id)), REGION_ID.is_not(None))
    counted = whole.union_all(in_part).limit(MOST_COUNTED).subquery()
    return db.scalars(select(func.count()).select_from(counted)).one()


def _state_of(db: Session, dataset: Dataset) -> tuple[LearningState, str | None]:
    usable = models_in(db, dataset.id, "current", "candidate")
    stopped = models_in(db, dataset.id, "failed", "cancelled")
    if (
        not any(is_in_use(dataset, model) for model in (*usable, *stopped))
        and not dataset.trains_model
    ):
        return "off", None
    if "gpu" not in live_services(db):
        return "no_worker", _NO_WORKER
    jobs = jobs_of(db, dataset.id)
    active = {job.kind: job.state for job in jobs if job.state != "failed"}
    if MODEL_TRAINING.name in active:
        return "training" if active[MODEL_TRAINING.name] == "running" else "queued", None
    if MODEL_PROPOSALS.name in active:
        return "proposing", None
    if active:
        return "queued", None
    if jobs:
        return "failed", jobs[0].failure
    if stopped:
        return "failed" if stopped[-1].state == "failed" else "cancelled", stopped[-1].failure
    return "waiting" if dataset.trains_model else "off", None
