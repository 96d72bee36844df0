"""The table of the times that a manager accepted a model's proposals for all remaining pictures."""

from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

BulkAcceptanceState = Literal["running", "done", "undoing", "undone", "failed"]


class BulkAcceptance(BaseTable):
    """An item names it in `accepted_in`, until a person takes that item over."""

    __tablename__ = "bulk_acceptances"
    __table_args__ = (NEVER_REUSE_IDS,)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    model_id: Mapped[int]  # no foreign key, since it outlives the model
    last_item_id: Mapped[int]  # an item that came later was not among those that the manager saw
    reached_item_id: Mapped[int] = mapped_column(default=0)  # a killed job goes on after it
    state: Mapped[BulkAcceptanceState] = mapped_column(Keyword, default="running")
    failure: Mapped[str | None]
    accepted: Mapped[int] = mapped_column(default=0)
    left: Mapped[dict[str, int]] = mapped_column(
        "left_alone", NullableJson, default=dict
    )  # by reason
    restored: Mapped[int] = mapped_column(default=0)  # the items that undoing it has put back
