"""Reads the targets of an item whose tracing an earlier version drew into pixels.

Today's readers would give other shapes, so its repairs start from the stored targets instead.
"""

from dataclasses import replace

from sqlalchemy import select

from midrib.formats.files.pictures import decode_mask
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.importing.samples import RawTarget
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis_conversion import decode_axis
from midrib.server.core.items.geometry.drawn_widths import read_drawn
from midrib.server.site import Site
from midrib.server.store.tables import Item, Target
from midrib.skeleton.choice import Choice
from midrib.skeleton.shapes.cleaning import CleanedShape


def drawn_targets(site: Site, item: Item) -> list[Target]:
    with site.read() as db:
        found = select(Target).filter_by(item_id=item.id, revision=item.drawn_revision)
        return list(db.scalars(found.order_by(Target.position)))


def stored_shape(site: Site, target: Target) -> TargetShape:
    """Its axis and its suggestion are kept as those of a network from a GT folder are."""
    shape = decode_mask(site.storage.read(target.shape))
    axis = decode_axis(site.storage.read(target.axis))
    markup = target.network["markup"] if target.network else {}
    tips = range(axis.tip_count) if target.suggestion is None else target.suggestion
    record = NetworkRecord.of(axis, Choice.read({"tips": tips, **markup}))
    drawn = read_drawn(site.storage, target.drawn)
    raw = RawTarget(target.own_label, shape, network=record, drawn=drawn)
    kept = TargetShape.clean(raw, "keep", "network")
    return replace(kept, cleaned=CleanedShape(shape, target.holes_filled, target.specks_dropped))
