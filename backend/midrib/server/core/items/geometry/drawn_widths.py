"""Stores which pixels of a target were only drawn. Like its label, that is no part of its shape."""

from typing import Any

import cv2
import numpy as np
from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from midrib.formats.files.pictures import decode_mask, encode_mask
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.store.storage import Storage
from midrib.server.store.tables import RenderedItem, Target
from midrib.skeleton.arrays import Mask
from midrib.skeleton.network.drawn_widths import drawn_runs


def read_drawn(storage: Storage, digest: str | None) -> Mask | None:
    return decode_mask(storage.read(digest)) if digest else None


def drawn_columns(storage: Storage, target: Target, drawn: Mask | None) -> dict[str, Any]:
    """The values that the target's row has with these drawn pixels. A shape has no widths."""
    if target.network is None:
        return {}
    network = {name: value for name, value in target.network.items() if name != "drawn"}
    if drawn is None:
        return {"drawn": None, "network": network}
    network["drawn"] = drawn_runs(decode_axis(storage.read(target.axis)), drawn)
    return {"drawn": storage.put(encode_mask(drawn)), "network": network}


def with_drawn(storage: Storage, target: Target, shape: TargetShape) -> Target:
    """`target` is a new row, which may be the copy of one with other drawn pixels."""
    for name, value in drawn_columns(storage, target, shape.drawn_pixels).items():
        setattr(target, name, value)
    return target


def update_drawn(db: Session, target: Target, columns: dict[str, Any]) -> None:
    """Changes a stored target, whose item is locked. Its votes are not affected."""
    if any(getattr(target, name) != value for name, value in columns.items()):
        db.execute(update(Target).filter_by(id=target.id).values(columns))
        db.execute(delete(RenderedItem).filter_by(item_id=target.item_id))


def beside(pixels: Mask) -> Mask:
    """The pixels, and all that touch them."""
    return cv2.dilate(pixels.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(np.bool_)
