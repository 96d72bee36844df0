"""The model training job trains a candidate. It runs in a process of its own."""

from functools import partial

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.model_card import TrainingSubject
from midrib.models.detectors import learning
from midrib.models.devices import choose_device, explaining_out_of_memory
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.model_jobs import TrainingOrder, check_soon
from midrib.server.core.items.scales import scale_of
from midrib.server.features.dataset_model.truths import read_truth
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, DatasetModel, Item


class _OutdatedError(Exception):
    """What the training was to use is gone, so it must be planned again."""


def train_candidate(job: JobRun[TrainingOrder]) -> None:
    site, order = job.site, job.payload
    is_training = (DatasetModel.id == order.model_id) & (DatasetModel.state == "training")
    with site.read() as db:
        if db.scalar(select(DatasetModel.id).where(is_training)) is None:
            return
    try:
        trained = _train(job)
    except _OutdatedError:
        trained = None
    digest = site.storage.put(trained) if trained else None
    with site.write() as db:
        db.get(Dataset, order.id, with_for_update={"key_share": True})  # it may have been purged
        if trained is None:
            db.execute(delete(DatasetModel).where(is_training))
        elif model := db.scalar(select(DatasetModel).where(is_training)):
            earlier = update(DatasetModel).filter_by(dataset_id=order.id)
            db.execute(earlier.where(DatasetModel.id < model.id).values(truth_keys=None))
            model.state, model.file, model.size = "candidate", digest, len(trained)
        else:
            sweep_soon(db)  # it was cancelled at the last moment
        check_soon(db, Dataset.id == order.id)


def _train(job: JobRun[TrainingOrder]) -> bytes:
    site, order = job.site, job.payload
    with site.read() as db:
        subject = _subject_of(db, order)
        start = db.scalar(select(DatasetModel.file).filter_by(id=order.start_id))
    if order.start_id and not start:
        raise _OutdatedError

    def read(item_id: int) -> learning.PictureTruth:
        if (truth := read_truth(site, item_id)) is None:
            raise _OutdatedError
        return truth

    with explaining_out_of_memory():
        return learning.learn(
            [partial(read, item_id) for item_id in order.item_ids],
            subject,
            choose_device(site.settings.device).device,
            start=site.storage.read(start) if start else None,
            effort=site.settings.training_effort,
            seed=order.model_id,
            report=job.report,
        )


def _subject_of(db: Session, order: TrainingOrder) -> TrainingSubject:
    dataset = db.get_one(Dataset, order.id)
    items = db.scalars(select(Item).where(Item.id.in_(order.item_ids)))
    scales = [scale_of(item, dataset).scale for item in items]
    return TrainingSubject.of(dataset.structure, scales, strands_cross=dataset.strands_cross)
