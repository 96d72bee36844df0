"""The model proposals job judges a dataset's candidates, and proposes with the current model.

It proposes for a short while, and then goes to the back of the queue. So a large dataset keeps no
other job waiting, and a better model takes over without delay.
"""

import time
from functools import lru_cache

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import Proposals
from midrib.models.detectors import learning
from midrib.models.devices import choose_device, explaining_out_of_memory
from midrib.server.core.dataset_model import models
from midrib.server.core.dataset_model.finished import lacks_proposals_of
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.model_jobs import MODEL_PROPOSALS, ProposingOrder
from midrib.server.core.items.proposals import set_proposals, store_proposals
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.features.dataset_model.judging import judge_models
from midrib.server.features.dataset_model.truths import read_picture
from midrib.server.jobs.kinds import Rank
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, DatasetModel, Item, Job, Task

_TURN_SECONDS = 10
_MOST_IN_A_TURN = 200
_FRONT = 10  # the pictures that people get next


def judge_and_propose(job: JobRun[ProposingOrder]) -> None:
    site, dataset_id = job.site, job.payload.id
    device = choose_device(site.settings.device).device

    @lru_cache(2)
    def load(digest: str) -> learning.Learned:
        return learning.load_learned(site.storage.read(digest), device)

    with explaining_out_of_memory(), learning.sharing_the_cpu():
        judge_models(job, load)
        with site.read() as db:
            if not (model := _model_in_use(db, dataset_id)) or not model.file:
                return
            items = _next_items(db, model)
        end = time.monotonic() + _TURN_SECONDS
        for item in items:
            if not _propose(job, load(model.file), model, item):
                return
            if time.monotonic() > end:
                break
    with site.write() as db:
        lacking = exists().where(Item.dataset_id == dataset_id, lacks_proposals_of(model.id))
        is_queued = exists().where(MODEL_PROPOSALS.is_about([dataset_id]), Job.state == "queued")
        if db.scalar(select(lacking & ~is_queued)):
            MODEL_PROPOSALS.add(db, [ProposingOrder(id=dataset_id)], rank=Rank.BACKLOG)
        elif any(item.proposals for item in items):
            sweep_soon(db)  # for the proposals that these have replaced


def _model_in_use(db: Session, dataset_id: int) -> DatasetModel | None:
    model = models.current_model(db, dataset_id)
    return model if model and models.is_in_use(db.get_one(Dataset, dataset_id), model) else None


def _next_items(db: Session, model: DatasetModel) -> list[Item]:
    """First those that people have or get next, and then those with the oldest proposals."""
    in_dataset = Item.dataset_id == model.dataset_id
    is_held = exists().where(IS_CURRENT_TASK, Task.state == "open")
    front = select(Item.id).where(in_dataset, Item.state == "outlining", Item.sureness.is_not(None))
    front = front.order_by(Item.is_first.desc(), Item.sureness).limit(_FRONT).correlate(None)
    lacking = select(Item).where(in_dataset, lacks_proposals_of(model.id))
    in_order = lacking.order_by(~is_held, Item.id.not_in(front), ~Item.is_first).order_by(
        func.coalesce(Item.proposing_model_id, 0), Item.id
    )
    return list(db.scalars(in_order.limit(_MOST_IN_A_TURN)))


def _propose(
    job: JobRun[ProposingOrder], learned: learning.Learned, model: DatasetModel, as_read: Item
) -> bool:
    """Returns False if the model is no longer in use."""
    site = job.site
    job.report(0, 1)
    found, sureness = learned.propose(read_picture(site.storage, as_read.shown_picture), job.report)
    proposals = Proposals(proposals=found, made_by="dataset", model_id=model.id)
    stored = store_proposals(site.storage, proposals)
    with job.writing() as db:
        item = db.get(Item, as_read.id, with_for_update={"key_share": True})
        is_in_use = (current := _model_in_use(db, model.dataset_id)) and current.id == model.id
        if not (is_in_use and item and set_proposals(db, item, stored, sureness=sureness)):
            sweep_soon(db)
    return bool(is_in_use)
