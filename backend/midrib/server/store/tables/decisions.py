"""The tables of decisions, and of the managers' say in them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Rule
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson
from midrib.skeleton.choice import Choice, choice_in, fields_of


class Review(BaseTable):
    """A manager's own skeletons for an item. Appended, never changed."""

    __tablename__ = "reviews"
    __table_args__ = (NEVER_REUSE_IDS,)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), index=True)
    revision: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    tips: Mapped[list[list[int]]] = mapped_column(NullableJson)  # for each target in turn
    markups: Mapped[list[dict[str, Any]] | None] = mapped_column(NullableJson)  # likewise

    @property
    def choices(self) -> list[Choice | None]:
        """None stands for a target that is unusable."""
        pairs = zip(self.tips, self.markups or [{}] * len(self.tips), strict=True)
        return [choice_in({"tips": tips, **markup}) for tips, markup in pairs]

    @choices.setter
    def choices(self, choices: Sequence[Choice | None]) -> None:
        targets = [fields_of(choice) for choice in choices]
        self.tips = [fields.pop("tips") for fields in targets]
        self.markups = targets


class ManagerOverrides(BaseTable):
    """What managers have decided or asked for, on one revision of an item."""

    __tablename__ = "marks"
    __table_args__ = (UniqueConstraint("item_id", "revision"),)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    revision: Mapped[int]
    review_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"), index=True)
    # Whether the votes replace the review, once all that were asked for are in.
    review_yields: Mapped[bool] = mapped_column(default=False)
    is_gold: Mapped[bool] = mapped_column(default=False)
    # "Decide now" accepts the votes so far. That holds until the dataset needs more than it did.
    votes_accepted: Mapped[int] = mapped_column(default=0, server_default="0")
    votes_needed_then: Mapped[int] = mapped_column(default=0, server_default="0")
    votes_asked: Mapped[int] = mapped_column(default=0)  # in all


class Decision(BaseTable):
    """Appended, never changed. While its item is final, a target's latest one is in force."""

    __tablename__ = "decisions"
    __table_args__ = (NEVER_REUSE_IDS,)

    target_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("targets.id"), index=True)
    rule: Mapped[Rule] = mapped_column(Keyword)
    tips: Mapped[list[int]] = mapped_column(NullableJson)
    is_unusable: Mapped[bool] = mapped_column(server_default=false())  # then it has no skeleton
    merged: Mapped[list[int] | None] = mapped_column(NullableJson)  # the union of the votes
    markup: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    merged_markup: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    submissions: Mapped[list[int]] = mapped_column(NullableJson)  # the votes on this target
    agreement: Mapped[float | None]  # between those; not known for a decision of an earlier version
    tree_faults: Mapped[int] = mapped_column(server_default="0")  # its loops and loose parts
    review_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"), index=True)
    sketch: Mapped[str]  # SVG path data

    @property
    def fields(self) -> dict[str, Any]:
        """The skeleton in the form in which an answer has it."""
        return fields_of(None) if self.is_unusable else {"tips": self.tips, **(self.markup or {})}


class RenderedItem(BaseTable):
    """A decided item's part of the GT folder, kept from the first export that needed it."""

    __tablename__ = "drawings"
    __table_args__ = (UniqueConstraint("item_id", "basis"),)

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    decision_key: Mapped[str] = mapped_column("basis")
    files: Mapped[dict[str, str]] = mapped_column(
        NullableJson
    )  # digests, by path with `{}` for the name
    measures: Mapped[list[dict[str, Any]]] = mapped_column(NullableJson)
