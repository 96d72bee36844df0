"""The axis job: an item's picture becomes targets, each with its axis and ladders."""

import numpy as np

from midrib.formats.axis_conversion import to_stored
from midrib.formats.pictures import encode_mask, for_browsers, read_shape
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import lock_item, settle, start_revision, targets_of
from midrib.server.items.tables import Item, Target
from midrib.server.site import Site
from midrib.server.storage import Storage
from midrib.skeleton.analysis import analyse
from midrib.skeleton.cleaning import Cleaned, clean_shape
from midrib.skeleton.methods import all_ladders
from midrib.skeleton.outline import trace_outline
from midrib.skeleton.pixels import Skeleton
from midrib_workers.sketches import sketch_target


def prepare_item(site: Site, item_id: int) -> None:
    with site.read() as db:
        seen = db.get_one(Item, item_id)
        before = targets_of(db, item_id, seen.revision)
    if seen.state != "preparing":
        return
    original = site.storage.read(seen.original)
    cleaned = clean_shape(read_shape(original, seen.foreground), seen.holes)
    picture, picture_type = for_browsers(original)
    picture_digest = site.storage.put(picture)
    unchanged = len(before) == 1 and np.array_equal(
        read_shape(site.storage.read(before[0].shape), "light"), cleaned.shape
    )
    targets = [] if unchanged else [_make_target(site.storage, cleaned)]

    with site.write() as db:
        item = lock_item(db, item_id)
        if _inputs(item) != _inputs(seen):
            return  # whatever changed it has a job of its own
        if targets:
            start_revision(db, item)
        for position, target in enumerate(targets):
            target.item_id, target.revision, target.position = item.id, item.revision, position
            db.add(target)
        item.state, item.picture, item.picture_type = "open", picture_digest, picture_type
        settle(db, item, db.get_one(Dataset, item.dataset_id))


def _inputs(item: Item) -> tuple[object, ...]:
    return item.state, item.revision, item.holes, item.foreground


def _make_target(storage: Storage, cleaned: Cleaned) -> Target:
    analysis = analyse(cleaned.shape)
    axis, components = analysis.axis, analysis.tree.components
    stored = to_stored(axis, trace_outline(analysis.survey), all_ladders(analysis))
    return Target(
        label="",
        shape=storage.put(encode_mask(cleaned.shape)),
        axis=storage.put(stored.model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.fewest} for c in components],
        holes_filled=cleaned.holes_filled,
        specks_dropped=cleaned.specks_dropped,
        sketch=sketch_target(cleaned.shape, Skeleton(axis, stored.suggest(0))).model_dump(),
    )
