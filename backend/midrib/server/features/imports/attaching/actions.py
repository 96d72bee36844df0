"""Lists what an upload of replacements does to each item, and starts to undo an upload."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.features.imports.jobs import UNDO_UPLOAD
from midrib.server.features.imports.schemas import ReplacedItem
from midrib.server.jobs.kinds import subjects
from midrib.server.store.tables import UNCONFIRMED, Attachment, Item, Upload


def replaced_items(db: Session, upload: Upload, offset: int, limit: int) -> list[ReplacedItem]:
    found = select(Attachment.item_id, Item.name, Attachment.file, Attachment.change).join(Item)
    found = found.where(Attachment.upload_id == upload.id, Attachment.change.is_not(None))
    losses = ("votes_lost", "picks_lost", "decisions_reopened")
    order = [Attachment.change[name].as_integer().desc() for name in losses]
    rows = db.execute(found.order_by(*order, Item.id).offset(offset).limit(limit))
    return [ReplacedItem.model_validate(row) for row in rows]


def picture_of_change(db: Session, upload: Upload, item_id: int) -> str:
    if upload.state not in UNCONFIRMED:
        raise ConflictError("Only a preview has these pictures.")
    found = select(Attachment.picture).filter_by(upload_id=upload.id, item_id=item_id)
    if (digest := db.scalar(found)) is None:
        raise NotFoundError("The preview has no picture of that item.")
    return digest


def start_undo(db: Session, upload: Upload) -> None:
    """One that has failed may have changed some items, so it can be undone too."""
    db.refresh(upload, with_for_update={"key_share": True})
    if upload.use == "items":
        raise ConflictError("Only proposals and replacements can be undone. Delete the items.")
    if upload.state not in ("done", "failed", "undone"):
        raise ConflictError("This upload has not ended.")
    upload.state, upload.failure = "undoing", None
    UNDO_UPLOAD.forget_failures(db, [upload.id])
    UNDO_UPLOAD.add(db, subjects([upload.id]))
