"""Starts the rereading of drawn items, and undoes it for one."""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.version import version_of
from midrib.server.features.rereading.jobs import REREADING, RereadingSubject
from midrib.server.features.rereading.schemas import NewRereading, RereadingStatus
from midrib.server.jobs.kinds import Rank
from midrib.server.site import Site
from midrib.server.store.tables import Item, Job


def is_drawn_in(dataset_id: int) -> ColumnElement[bool]:
    return (Item.dataset_id == dataset_id) & Item.drawn_revision.is_not(None)


def status_of(db: Session, dataset_id: int) -> RereadingStatus:
    drawn = select(func.count(Item.id)).where(is_drawn_in(dataset_id))
    waiting = select(Job.subject_id).where(Job.kind == REREADING.name, Job.state != "failed")
    return RereadingStatus(
        drawn=db.scalar(drawn) or 0,
        waiting=db.scalar(drawn.where(Item.id.in_(waiting))) or 0,
    )


def start(site: Site, dataset_id: int, body: NewRereading) -> int:
    """Each job checks its item's version again, so nothing is locked here."""
    seen = {item.id: item.version for item in body.items}
    with site.read() as db:
        found = select(Item).where(is_drawn_in(dataset_id), Item.id.in_(seen))
        items = db.scalars(found.filter_by(stage="shaped").order_by(Item.id)).all()
        subjects = [
            RereadingSubject(id=item.id, tracing_unit=body.tracing_unit, version=version)
            for item in items
            for version in [version_of(db, item)]
            if seen[item.id] in (None, version)
        ]
    with site.write() as db:
        REREADING.cancel(db, *(subject.id for subject in subjects))
        REREADING.add(db, subjects, rank=Rank.URGENT if len(subjects) == 1 else None)
    return len(subjects)


def undo(db: Session, item: Item) -> None:
    """The axis job then finds the drawn revision again, with its votes, review and gold mark."""
    if (before := item.before_rereading) is None or item.stage == "outlining":
        raise ConflictError("This item's tracing has not been read again.", "changed")
    count = item.target_count + len(item.dropped_targets or ())
    if count != len(targets_of(db, item.id, before["drawn_revision"])):
        item.target_labels = before["target_labels"]  # otherwise they have stayed, and may be newer
    item.drawn_revision, item.repairs = before["drawn_revision"], before["repairs"]
    item.dropped_targets, item.stated_scale = before["dropped_targets"], before["stated_scale"]
    item.before_rereading = None
    lifecycle.sources_changed(db, [item.id])
