"""Says whether an item's shape is one that an upload of replacements gave it."""

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.server.store.tables import Attachment, Item, Task

# A condition on an outline task.
IS_REPLACED_SINCE = exists().where(
    Attachment.item_id == Task.item_id,
    Attachment.state == "replaced",
    Attachment.created_at >= Task.created_at,
)


def replacement_in_force(db: Session, item: Item) -> Attachment | None:
    """The item's latest replacement, unless it has been outlined or sent back since."""
    if item.outlines is None or item.stage == "outlining":
        return None
    replaced = select(Attachment).filter_by(item_id=item.id, state="replaced")
    latest = db.scalar(replaced.order_by(Attachment.id.desc()).limit(1))
    return latest if latest and latest.given == item.outlines else None
