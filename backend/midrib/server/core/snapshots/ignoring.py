"""Gathers the objects of a decided item that have no GT, and the COCO ids of those that have."""

from midrib.errors import InputError
from midrib.formats.files.pictures import decode_mask
from midrib.formats.files.rle import Rle
from midrib.formats.stored.extras import Extras, read_extras
from midrib.server.core.items.targets import targets_of
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.site import Site


def extras_of(site: Site, decided: DecidedItem) -> Extras:
    """The ids are by the positions of the targets in the item's graph."""
    item = decided.item

    def shape(digest: str) -> Rle:
        return Rle.of(decode_mask(site.storage.read(digest)))

    extras = read_extras(site.storage.read(item.extras) if item.extras else None)
    if item.dropped:
        extras = extras.ignoring({at: (t.label, shape(t.shape)) for at, t in item.dropped.items()})
    if unusable := decided.unusable:
        with site.read() as db:  # a revision's shapes never change
            targets = targets_of(db, item.id, item.case.revision)
        if not targets:
            raise InputError("An item was deleted meanwhile.")
        extras = extras.ignoring(
            {at: (item.labels[at], shape(targets[at].shape)) for at in unusable}
        )
    return extras
