"""The filter that picks some of a dataset's items, for the gallery or for a manager's action."""

from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import ColumnElement, and_, exists, func
from sqlalchemy.orm import Session

from midrib.choices import Split
from midrib.formats.files.names import name_key, normal_label
from midrib.server.core.fields import Count, OneLine, Schema, Share
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.members.workload import is_stuck
from midrib.server.store.tables import Dataset, Item, ItemState, Target

_Line = Annotated[str, Field(max_length=400), OneLine]

LABEL_WITHOUT_TARGETS = func.coalesce(Item.given_label, Item.label)


class ItemFilter(Schema):
    state: ItemState | None = Field(
        default=None, description="If it is null, every state but `aside` matches."
    )
    only: (
        Literal["cleaned", "flagged", "stuck", "reviewed", "unchecked", "gold", "first", "given"]
        | None
    ) = None
    search: _Line = Field(default="", description="A part of the item's name.")
    label: _Line | None = Field(
        default=None, description="A label of any target. An empty one means no label."
    )
    split: Literal[Split, "none"] | None = None
    agreement_below: Share | None = Field(
        default=None, description="Only the final items whose agreement is below this."
    )
    agreement_from: Share | None = Field(
        default=None, description="Only the final items whose agreement is at least this."
    )
    upload: Count | None = Field(
        default=None, description="Only the items that came in the upload with this id."
    )


def filter_condition(db: Session, dataset_id: int, wanted: ItemFilter) -> ColumnElement[bool]:
    terms = [Item.dataset_id == dataset_id]
    terms.append(Item.state == wanted.state if wanted.state else Item.state != "aside")
    if wanted.only == "stuck":
        terms.append(is_stuck(db, dataset_id))
    elif wanted.only == "given":
        terms.append(Item.team.not_in([0, *(db.get_one(Dataset, dataset_id).open_teams or ())]))
    elif wanted.only:
        terms.append(getattr(Item, f"is_{wanted.only}"))
    if wanted.search:
        terms.append(Item.name_key.contains(name_key(wanted.search), autoescape=True))
    if wanted.label is not None:
        label = normal_label(wanted.label)
        of_target = exists().where(IS_CURRENT_TARGET, Target.label == label).correlate(Item)
        terms.append(of_target | (Item.target_count == 0) & (label == LABEL_WITHOUT_TARGETS))
    if wanted.split:
        terms.append(Item.split.is_(None) if wanted.split == "none" else Item.split == wanted.split)
    if wanted.agreement_below is not None:
        terms += [Item.state == "final", Item.agreement < wanted.agreement_below]
    if wanted.agreement_from is not None:
        terms += [Item.state == "final", Item.agreement >= wanted.agreement_from]
    if wanted.upload is not None:
        terms.append(Item.upload_id == wanted.upload)
    return and_(*terms)
