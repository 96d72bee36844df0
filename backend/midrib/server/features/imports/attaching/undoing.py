"""Takes back what an upload of proposals or replacements did to an item."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.proposals import clear_proposals
from midrib.server.core.items.replacements import replacement_in_force
from midrib.server.store.tables import Attachment, BulkAcceptance, Item

_RESTORED = (
    *("stage", "failure", "revision_sent_back", "is_outlined_by_model", "accepted_in"),
    *("dropped_targets", "is_cleaned", "holes", "foreground", "masks"),
)


def remember(record: Attachment, item: Item, outlines: str, *, keeps_labels: bool) -> None:
    """`outlines` are the item's new ones. Labels that it keeps may be edited, and then stay so."""
    record.state, record.given, record.revision = "replaced", outlines, item.revision
    record.outlines, record.repairs = item.outlines, item.repairs
    record.others = {name: getattr(item, name) for name in _RESTORED}
    record.others["extras"] = item.extras  # its file stays among the item's `earlier_extras`
    if not keeps_labels:
        record.others["target_labels"] = item.target_labels


def undo_replacement(db: Session, item: Item, upload_id: int | None = None) -> None:
    """The locked item returns to its earlier revision, whose votes then count again."""
    record = replacement_in_force(db, item)
    if record is None or upload_id not in (None, record.upload_id):
        raise ConflictError(
            "Its shape is not the uploaded one. It may have been replaced or outlined since.",
            "changed",
        )
    columns = {**(record.others or {}), "outlines": record.outlines, "repairs": record.repairs}
    acceptance = select(BulkAcceptance.id).filter_by(id=columns["accepted_in"], state="done")
    columns["accepted_in"] = db.scalar(acceptance)
    item.set_extras(columns.pop("extras"))
    lifecycle.replacement_undone(db, item, record.revision, columns)
    record.state, record.outlines, record.repairs, record.others = "undone", None, None, None


def undo_proposals(db: Session, item: Item, record: Attachment) -> None:
    """The locked item can then have a model's proposals again."""
    if item.proposals != record.given:
        raise ConflictError("It has had other proposals since.")
    if item.stage != "outlining" and item.revision:
        raise ConflictError("It has been outlined since, and stays as it is.")
    clear_proposals(db, item)
    lifecycle.proposals_withdrawn(db, item)
    record.state = "undone"
