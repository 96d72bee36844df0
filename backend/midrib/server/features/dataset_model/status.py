"""Says what a dataset's model is doing, and how its models have scored."""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from midrib.server.core.dataset_model.finished import IS_FINISHED_OR_HAS_REGION, lacks_proposals_of
from midrib.server.core.dataset_model.models import current_model, is_in_use, models_in
from midrib.server.core.items.model_jobs import MODEL_PROPOSALS, MODEL_TRAINING, jobs_of
from midrib.server.features.dataset_model.schemas import LearningState, ModelStatus, ModelView
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Dataset, DatasetModel, Item

_MOST_MODELS = 200
_NO_WORKER = (
    "No worker has the models, so nothing can be learned. Whoever runs this server can install "
    "them with `pip install '.[models]'` in Midrib's folder, and start it again."
)


def view_status(db: Session, dataset: Dataset) -> ModelStatus:
    def count(which: ColumnElement[bool]) -> int:
        return db.scalar(select(func.count()).where(Item.dataset_id == dataset.id, which)) or 0

    state, failure = _state_of(db, dataset)
    done, total = MODEL_TRAINING.progress(db, dataset.id)
    current = current_model(db, dataset.id)
    proposes = current is not None and is_in_use(dataset, current)
    latest = select(DatasetModel).filter_by(dataset_id=dataset.id).order_by(DatasetModel.id.desc())
    latest = latest.where(DatasetModel.state.not_in(["training", "failed", "cancelled"]))
    return ModelStatus(
        state=state,
        failure=failure,
        progress=done / max(total, 1) if state == "training" else None,
        finished_pictures=count(Item.split.is_distinct_from("test") & IS_FINISHED_OR_HAS_REGION),
        unproposed=count(lacks_proposals_of(current.id)) if current and proposes else 0,
        current=ModelView.model_validate(current) if current else None,
        models=[*map(ModelView.model_validate, db.scalars(latest.limit(_MOST_MODELS)))][::-1],
    )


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
