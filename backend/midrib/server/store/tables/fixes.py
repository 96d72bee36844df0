"""How fixes are stored: among an item's repairs, or in a table while they wait for a manager."""

from typing import Any, Literal, NotRequired, TypedDict

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, NullableJson


class FixRepair(TypedDict):
    target: int  # its position among all that the item's files give
    kind: Literal["fix"]
    # 2 is as in `BrushRepair`. From 3 on, a bridge may have a path and radii.
    version: NotRequired[Literal[2, 3]]
    strokes: list[dict[str, Any]]
    before: int  # the id that the target had without them
    user_id: int | None  # None once the account is erased
    accepted_by: int | None  # the manager, if it was a fix proposal
    at: str  # a time in ISO 8601


class FixProposal(BaseTable):
    """One person's strokes on one target, which were not applied because others have worked on it.

    It never changes: a further stroke replaces the row. Accepting or declining it deletes it.
    """

    __tablename__ = "fix_proposals"
    __table_args__ = (NEVER_REUSE_IDS,)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    # The target as it was then. The proposal is open while the item has a target of that shape.
    target_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("targets.id"), index=True)
    strokes: Mapped[list[dict[str, Any]]] = mapped_column(NullableJson)
    # The fixed shape, with its author's pruning.
    sketch: Mapped[dict[str, Any]] = mapped_column(NullableJson)
    # It was made on hidden gold or an attention check, and only its author ever sees it.
    is_hidden: Mapped[bool]
