"""The bulk acceptance job makes a model's proposals the outlines of items, or undoes that.

The items' own jobs then compute their axes, and decide them by their suggestions.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import read_proposals
from midrib.server.core.dataset_model.finished import AWAITS_OUTLINE
from midrib.server.core.dataset_model.models import current_model
from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import store_outlines
from midrib.server.features.bulk_acceptance.jobs import BulkAcceptanceOrder
from midrib.server.features.bulk_acceptance.remaining import why_left
from midrib.server.jobs.run import JobRun
from midrib.server.store.database import now
from midrib.server.store.tables import BulkAcceptance, Item, Task

_CHUNK = 20  # accepting an item takes several statements
_NO_MODEL = 0  # an id that no proposals have
_Run = JobRun[BulkAcceptanceOrder]


def accept_or_undo(job: _Run) -> None:
    with job.site.read() as db:
        as_read = db.get_one(BulkAcceptance, job.payload.id)
    if as_read.state == "running":
        _accept(job, as_read)
    elif as_read.state == "undoing":
        _undo(job, as_read)
    else:
        return
    with job.site.write() as db:
        if (acceptance := _lock(db, as_read)).state == as_read.state:
            acceptance.state = "done" if as_read.state == "running" else "undone"


def _accept(job: _Run, as_read: BulkAcceptance) -> None:
    order, storage = job.payload, job.site.storage
    is_due = Item.id.between(as_read.reached_item_id + 1, as_read.last_item_id) & AWAITS_OUTLINE
    for chunk in _chunks(job, as_read, is_due):
        with job.site.read() as db:
            # A model that has replaced the one that the manager saw was found to be no worse.
            model = current_model(db, as_read.dataset_id)
            model_id = model.id if model else _NO_MODEL
            reason = why_left(model_id, order.accepts_empty, order.accepts_own, order.user_id)
            found = select(Item.id, Item.proposals, reason).where(Item.id.in_(chunk), is_due)
            proposed = {digest for _, digest, why in db.execute(found) if why is None}
        outlines = {
            digest: store_outlines(storage, read_proposals(storage.read(digest)).proposals)
            for digest in proposed
            if digest
        }
        with job.writing() as db:
            if (acceptance := _lock(db, as_read)).state != "running":
                return
            lifecycle.lock_items(db, chunk)
            left = Counter(acceptance.left)
            for item_id, digest, why in db.execute(found).all():
                if why is None and digest in outlines:
                    lifecycle.outlined(
                        db, item_id, outlines[digest], by_model=True, accepted_in=acceptance.id
                    )
                    acceptance.accepted += 1
                else:
                    left[why or "unproposed"] += 1  # with no reason, it has only just changed
            acceptance.left, acceptance.reached_item_id = dict(left), chunk[-1]


def _undo(job: _Run, as_read: BulkAcceptance) -> None:
    is_accepted = Item.accepted_in == as_read.id
    for chunk in _chunks(job, as_read, is_accepted):
        with job.writing() as db:
            acceptance = _lock(db, as_read)
            lifecycle.lock_items(db, chunk)
            untouched = select(Item.id).where(Item.id.in_(chunk), is_accepted, _is_untouched())
            lifecycle.bulk_acceptance_undone(db, item_ids := db.scalars(untouched).all())
            acceptance.restored += len(item_ids)


def _is_untouched() -> ColumnElement[bool]:
    """Whether nobody has worked on an item since it was accepted, or is doing so now."""
    has_work = Task.draft.is_not(None) | Task.submission_id.is_not(None) | (Task.state == "flagged")
    is_held = (Task.state == "open") & (Task.leased_until > now())
    is_later = (Task.item_id == Item.id) & (Task.revision > lifecycle.FIRST_OUTLINING)
    return (
        ~exists().where(is_later, has_work | is_held)
        & Item.repairs.is_(None)
        & Item.dropped_targets.is_(None)
        & Item.target_labels.is_(None)
    )


def _chunks(
    job: _Run, as_read: BulkAcceptance, which: ColumnElement[bool]
) -> Iterator[Sequence[int]]:
    with job.site.read() as db:
        found = select(Item.id).where(Item.dataset_id == as_read.dataset_id, which)
        item_ids = db.scalars(found.order_by(Item.id)).all()
    for start in range(0, len(item_ids), _CHUNK):
        job.report(start, len(item_ids))
        yield item_ids[start : start + _CHUNK]


def _lock(db: Session, as_read: BulkAcceptance) -> BulkAcceptance:
    return db.get_one(BulkAcceptance, as_read.id, with_for_update={"key_share": True})
