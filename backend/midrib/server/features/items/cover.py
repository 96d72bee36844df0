"""Picks the few pictures that stand for a dataset in the list of datasets."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.fields import Schema
from midrib.server.core.sketch import Sketch
from midrib.server.features.items.views import sketches_of
from midrib.server.store.tables import Item

_PICTURES = 4
_LOOKED_AT = 12  # items for each picture, since some have nothing to show


class CoverPicture(Schema):
    id: int
    width: int
    height: int
    has_preview: bool
    is_final: bool
    sketches: list[Sketch]


def cover_of(db: Session, dataset_id: int) -> list[CoverPicture]:
    """The items are spread over the dataset, because neighbours tend to be of one class."""
    first, last = (
        db.scalar(select(end(Item.id)).filter_by(dataset_id=dataset_id))
        for end in (func.min, func.max)
    )
    if first is None or last is None:
        return []
    best, spare = [], []
    for step in range(_PICTURES):
        start = first + (last - first + 1) * step // _PICTURES
        following = select(Item).where(Item.dataset_id == dataset_id, Item.id >= start)
        items = db.scalars(following.order_by(Item.id).limit(_LOOKED_AT))
        shown = sorted(filter(_has_a_picture, items), key=lambda item: not item.target_count)
        best += shown[:1]
        spare += shown[1:]
    return [
        CoverPicture(
            id=item.id,
            width=item.width,
            height=item.height,
            has_preview=item.has_preview,
            is_final=item.state == "final",
            sketches=sketches_of(db, item) if item.target_count else [],
        )
        for item in list(dict.fromkeys(best + spare))[:_PICTURES]
    ]


def _has_a_picture(item: Item) -> bool:
    return not item.is_set_aside and (item.target_count > 0 or item.has_preview)
