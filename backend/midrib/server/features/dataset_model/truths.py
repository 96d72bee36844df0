"""Reads what a finished picture teaches: its targets, and where nothing is to be learned."""

import numpy as np
from sqlalchemy import select

from midrib.formats.files.pictures import decode_mask, photograph_pixels
from midrib.formats.files.rle import Rle
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.parts.ignore import ignore_region
from midrib.formats.stored.axis import read_axis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.formats.stored.extras import IgnoredObject, read_extras
from midrib.formats.stored.outlines import read_outlines
from midrib.models.detectors.learning import PictureTruth
from midrib.server.core.dataset_model.finished import IS_FINISHED_OR_HAS_REGION, REGION_ID
from midrib.server.core.items.geometry.drawn_widths import read_drawn
from midrib.server.core.items.status import HAS_DECISION
from midrib.server.core.items.targets import TargetRow, latest_decisions, targets_of
from midrib.server.core.snapshots.snapshot import dropped_shapes
from midrib.server.site import Site
from midrib.server.store.storage import Storage
from midrib.server.store.tables import FinishedRegion, Item
from midrib.skeleton.arrays import Bytes, Mask
from midrib.skeleton.choice import Choice, choice_in
from midrib.skeleton.network.drawn_widths import unmeasured_pixels
from midrib.skeleton.network.pruned_shape import without_pruned
from midrib.skeleton.pruned_skeleton import Skeleton

IS_USABLE = IS_FINISHED_OR_HAS_REGION & Item.split.is_distinct_from("test")


def read_picture(storage: Storage, digest: str) -> Bytes:
    return photograph_pixels(storage.read(digest))


def read_truth(site: Site, item_id: int) -> PictureTruth | None:
    """Returns None if the item has been deleted, reopened or put in the test split meanwhile."""
    storage = site.storage
    with site.read() as db:
        if not (
            row := db.execute(select(Item, REGION_ID).where(Item.id == item_id, IS_USABLE)).first()
        ):
            return None
        item, region_id = row
        region = db.get(FinishedRegion, region_id) if region_id else None
        rows = targets_of(db, item.id, item.revision)
        decided = latest_decisions(db, [row.id for row in rows if item.state in HAS_DECISION])
        dropped = dropped_shapes(db, {item.id: item.dropped_targets or {}})[item.id].values()
    if item.stage != "shaped":
        return _region_truth(storage, item, region) if region else None
    targets, without_gt = [], [(each.label, each.shape) for each in dropped]
    for target in rows:
        decision = decided.get(target.id)
        if decision and decision.is_unusable:
            without_gt.append((target.label, target.shape))
        else:
            choice = choice_in(decision.fields) if decision else None
            targets.append(_target_truth(storage, target, choice))
    objects = read_extras(storage.read(item.extras) if item.extras else None).ignored + [
        IgnoredObject(label=label, shape=Rle.of(decode_mask(storage.read(digest))))
        for label, digest in without_gt
    ]
    ignored = ignore_region(objects, targets, (item.height, item.width)) if objects else None
    return PictureTruth(item.name, read_picture(storage, item.shown_picture), targets, ignored)


def _target_truth(storage: Storage, target: TargetRow, decided: Choice | None) -> TargetTruth:
    shape = decode_mask(storage.read(target.shape))
    if not (decided or target.network):
        return _without_skeleton(shape, None)
    axis = from_stored(read_axis(storage.read(target.axis)))
    if decided and not target.network:
        return TargetTruth.of(target.label, shape, Skeleton.of(axis, decided))
    if decided:
        suggested = target.with_suggested_markup(target.suggestion or ())
        shape = without_pruned(shape, axis, suggested, decided)
    drawn = read_drawn(storage, target.drawn)
    unstated = unmeasured_pixels(axis, None)
    if unstated is not None and 2 * np.count_nonzero(unstated) > len(axis.points):
        drawn = shape  # it is a tracing with no radii
    return _without_skeleton(shape, drawn)


def _region_truth(storage: Storage, item: Item, region: FinishedRegion) -> PictureTruth:
    ignored = np.ones((item.height, item.width), np.bool_)
    for left, top, right, bottom in region.boxes:
        ignored[top:bottom, left:right] = False
    targets = [
        _without_skeleton(outline.shape.decode(), outline.drawn.decode() if outline.drawn else None)
        for outline in read_outlines(storage.read(region.outlines)).targets
        if outline.shape.area
    ]
    return PictureTruth(item.name, read_picture(storage, item.shown_picture), targets, ignored)


def _without_skeleton(shape: Mask, drawn: Mask | None) -> TargetTruth:
    return TargetTruth("", shape, [], [], [], drawn=drawn)
