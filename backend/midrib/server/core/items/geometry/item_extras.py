"""Works out an item's ignored objects and COCO ids, and stores them for its exports."""

from collections.abc import Sequence

from pycocotools import mask as coco_mask

from midrib.errors import InputError
from midrib.formats.files.rle import Rle
from midrib.formats.importing.targets import DecodedSample
from midrib.formats.stored.extras import Extras, IgnoredObject
from midrib.server.core.items.geometry.build_targets import read_imported
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item

_MIN_OVERLAP = 0.5  # the IoU above which a new outline is of an imported object


def store_extras(
    storage: Storage, dataset: Dataset, item: Item, decoded: DecodedSample
) -> str | None:
    """`decoded` has the item's present outlines. Return a digest, unless there is nothing."""
    if item.drawn_revision:  # its tracing has not been read
        return item.extras
    extras = decoded.extras
    if item.outlines and dataset.source != "image":
        try:
            _, imported = read_imported(storage, dataset, item)
        except InputError:
            return None  # it may have been outlined because its annotation cannot be read
        extras = _carried_over(imported, [Rle.of(target.shape) for target in decoded.targets])
    return None if extras.is_empty else storage.put(extras.encode())


def _carried_over(imported: DecodedSample, outlines: Sequence[Rle]) -> Extras:
    """A new outline takes the ids of the COCO object that it covers. The rest have no GT now."""
    objects = imported.extras.ignored + [
        IgnoredObject(label=target.label, shape=Rle.of(target.shape), coco=target.coco)
        for target in imported.targets
        if target.coco
    ]
    pairs = []
    if objects and outlines:
        overlaps = coco_mask.iou(
            [outline.model_dump() for outline in outlines],
            [each.shape.compressed().model_dump() for each in objects],
            [0] * len(objects),
        )
        pairs = sorted(
            zip(*(overlaps > _MIN_OVERLAP).nonzero(), strict=True), key=lambda pair: -overlaps[pair]
        )
    extras, unmatched = Extras(image=imported.extras.image), dict(enumerate(objects))
    for position, number in pairs:
        if position not in extras.ids and number in unmatched and (ids := objects[number].coco):
            extras.ids[int(position)] = ids
            del unmatched[number]
    extras.ignored = list(unmatched.values())
    return extras
