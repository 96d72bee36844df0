"""The table of what an upload of proposals or replacements does to each of its items."""

from typing import Any, Literal

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson
from midrib.server.store.tables.items import Repair

# A preview stores `foreseen` rows. The upload itself turns them into `proposed` or `replaced` ones.
AttachmentState = Literal["foreseen", "proposed", "replaced", "undone"]


class Attachment(BaseTable):
    __tablename__ = "attachments"
    __table_args__ = (UniqueConstraint("upload_id", "item_id"), NEVER_REUSE_IDS)

    upload_id: Mapped[int] = mapped_column(ForeignKey("uploads.id"))
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    state: Mapped[AttachmentState] = mapped_column(Keyword)
    file: Mapped[str]
    revision: Mapped[int]  # the item's, when the file came
    # See `formats.stored.preview.ShapeChange`. It is None if no shape changes.
    change: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    picture: Mapped[str | None]  # the digest of a preview's JPEG of before and after
    given: Mapped[str | None]  # the digest of the item's new proposals or outlines
    # What a replaced item had, for an undo:
    outlines: Mapped[str | None]
    repairs: Mapped[list[Repair] | None] = mapped_column(NullableJson)
    others: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)  # by the column's name
