"""The requests and replies of curations and duplicates."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, computed_field, model_validator

from midrib.choices import Split
from midrib.server.core.fields import Count, ItemLabel, Schema, Username
from midrib.server.core.item_filter import ItemFilter
from midrib.server.core.reports import ReportView
from midrib.server.store.tables import CurationState

MAX_NAMED_ITEMS = 10_000
# Notes are stored as plain text, so these words are what marks one as a warning.
MISSING_LABEL_NOTE_START = "The split "

_ItemIds = Annotated[list[Count], Field(max_length=MAX_NAMED_ITEMS)]
_Weight = Annotated[float, Field(ge=0, le=100)]


class SetLabel(Schema):
    kind: Literal["label"]
    label: ItemLabel | None = Field(
        description="For every target. Null restores their imported labels."
    )


class SetSplit(Schema):
    kind: Literal["split"]
    split: Split | None


class PutFirst(Schema):
    kind: Literal["first"]
    is_first: bool = True


class Give(Schema):
    kind: Literal["give"]
    usernames: list[Username] = Field(
        default_factory=list, max_length=1000, description="Empty for everyone."
    )


class SetAside(Schema):
    kind: Literal["aside"]
    is_set_aside: bool = True


class Delete(Schema):
    kind: Literal["delete"]


class Deal(Schema):
    """A split by shares: percentages that add up to 100, or a small ratio such as 8, 1 and 1."""

    kind: Literal["deal"]
    train: _Weight = 80
    val: _Weight = 10
    test: _Weight = 10
    seed: Count = 0

    @model_validator(mode="after")
    def _has_a_share(self) -> Self:
        if not (self.train or self.val or self.test):
            raise ValueError("needs a share that is over 0")
        return self


class FromSheet(Schema):
    kind: Literal["sheet"]
    file: str


_RequestedAction = SetLabel | SetSplit | PutFirst | Give | SetAside | Delete | Deal
Action = Annotated[_RequestedAction | FromSheet, Field(discriminator="kind")]


class ItemSelection(Schema):
    """Either `items` or `filter`."""

    items: _ItemIds | None = None
    filter: ItemFilter | None = None
    without: _ItemIds = Field(default_factory=list, description="Items to leave out.")


class NewCuration(ItemSelection):
    action: _RequestedAction = Field(discriminator="kind")
    count: Count | None = Field(
        default=None, description="If the selection is of another size, the answer is 409."
    )


class CurationView(Schema):
    id: int
    created_at: datetime
    action: Action
    state: CurationState
    failure: str | None
    progress: float = Field(default=0, description="From 0 to 1, while its job runs.")
    total: int | None = Field(description="The number of its items, once that is known.")
    changed: int = Field(description="The items that it changed, less those changed back.")
    kept: int = Field(description="After an undo, the items that keep a later value.")
    notes: list[str]

    @computed_field(description="Those of the notes that warn that a split lacks a label.")  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> list[str]:
        return [note for note in self.notes if note.startswith(MISSING_LABEL_NOTE_START)]


class Duplicate(Schema):
    id: int
    name: str
    split: Split | None


class DuplicateGroup(Schema):
    size: int
    is_identical: bool = Field(description="Its pictures are the very same file.")
    is_parted: bool = Field(description="Its items are in different splits.")
    items: list[Duplicate] = Field(description="The first 12.")


class Duplicates(Schema):
    group_count: int
    item_count: int
    parted_count: int
    groups: list[DuplicateGroup] = Field(description="The first 500, with the parted ones first.")


class DuplicatesReport(ReportView[Duplicates]):
    pass
