"""The table of ridge maps. It is a cache: any row can be made again from its item's picture."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, NullableJson, now


class CachedRidgeMap(BaseTable):
    """It awaits its job until it has a file or a failure."""

    __tablename__ = "ridge_maps"
    __table_args__ = (UniqueConstraint("item_id", "key"), NEVER_REUSE_IDS)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    key: Mapped[str]  # stands for all that the map depends on
    used_at: Mapped[datetime] = mapped_column(default=now)
    failure: Mapped[str | None]
    file: Mapped[str | None]  # a digest
    contents: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)  # a `RidgeMapContents`
