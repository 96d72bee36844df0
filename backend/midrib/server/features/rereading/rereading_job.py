"""The rereading job gives a drawn item a new revision, whose axes are its tracing's own."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import make_target
from midrib.server.core.items.geometry.item_extras import store_extras
from midrib.server.core.items.geometry.mended_votes import RevisionMapping, transfer_mended_votes
from midrib.server.core.items.geometry.strand_labels import register_strand_labels
from midrib.server.core.items.targets import copy_target
from midrib.server.core.items.version import version_of
from midrib.server.core.items.vote_transfer import transfer_to_same_axes
from midrib.server.features.rereading.jobs import RereadingSubject
from midrib.server.features.rereading.new_reading import Correspondence, NewReading
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import PRUNE, Dataset, Item, Target, Task


def reread_item(job: JobRun[RereadingSubject]) -> None:
    site, storage = job.site, job.site.storage
    with site.read() as db:
        before = db.get(Item, job.payload.id)
        if before is None or not before.drawn_revision:
            return
        dataset = db.get_one(Dataset, before.dataset_id)
    reading = NewReading.of(site, dataset, before, job.payload.tracing_unit)
    shapes = register_strand_labels(site, dataset.id, reading.shapes)
    targets = [make_target(storage, dataset.structure, shape) for shape in shapes]
    axes = [decode_axis(storage.read(target.axis)) for target in targets]
    relation = Correspondence.of(site, before, axes)
    files = {role: storage.put(data) for role, data in reading.files.items()}

    with job.writing() as db:
        item = lifecycle.lock_item(db, before.id)
        is_as_seen = (
            item.revision == before.revision and version_of(db, item) == job.payload.version
        )
        if not (is_as_seen and item.stage == "shaped" and item.drawn_revision):
            return
        item.before_rereading = {
            "drawn_revision": item.drawn_revision,
            "repairs": item.repairs,
            "target_labels": item.target_labels,
            "dropped_targets": item.dropped_targets,
            "stated_scale": item.stated_scale,
        }
        item.files, item.drawn_revision, item.repairs, item.is_cleaned = files, None, None, False
        item.stated_scale = reading.stated.model_dump() if reading.stated else None
        item.set_extras(store_extras(storage, dataset, item, reading.decoded))
        if not relation.has_same_targets:
            item.target_labels = item.dropped_targets = None
        _revise(db, item, targets)
        # The work on a rereading that was undone returns, unless its author has voted since.
        newer = _latest_voters_on(db, before) if relation.has_same_targets else ()
        transfer_to_same_axes(db, item.id, except_users=newer)
        if relation.has_same_targets:
            mapping = RevisionMapping(before.revision, relation.mappings)
            transfer_mended_votes(db, item.id, mapping)


def _latest_voters_on(db: Session, drawn: Item) -> set[int]:
    """The people whose latest vote on the item is on its drawing."""
    votes = select(Task.user_id, Task.revision).filter_by(item_id=drawn.id, kind=PRUNE)
    rows = db.execute(votes.filter_by(state="submitted").order_by(Task.submission_id))
    latest = {row.user_id: row.revision for row in rows}
    return {user_id for user_id, revision in latest.items() if revision == drawn.revision}


def _revise(db: Session, item: Item, targets: list[Target]) -> None:
    """A dropped target is stored in a revision before the new one, so that it can be restored."""
    dropped, item.dropped_targets = item.dropped_targets, None
    kept = [copy_target(t) for at, t in enumerate(targets) if str(at) not in (dropped or ())]
    lifecycle.shape_ready(db, item, targets)
    if dropped:
        item = lifecycle.lock_item(db, item.id)
        item.dropped_targets = {at: targets[int(at)].id for at in dropped}
        lifecycle.shape_ready(db, item, kept)
