from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Rule
from midrib.server.database import Choice, Json, Table


class Review(Table):
    """A manager's own choice of tips for an item. Appended, never changed."""

    __tablename__ = "reviews"

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    tips: Mapped[list[list[int]]] = mapped_column(Json)  # for each target in turn


class Decision(Table):
    """Appended, never changed. A target's latest one stands."""

    __tablename__ = "decisions"

    target_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("targets.id"), index=True)
    rule: Mapped[Rule] = mapped_column(Choice)
    tips: Mapped[list[int]] = mapped_column(Json)
    merged: Mapped[list[int] | None] = mapped_column(Json)  # the union of the votes
    submissions: Mapped[list[int]] = mapped_column(Json)
    review_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"))
    sketch: Mapped[str]  # SVG path data
