"""The part `ignore`: the pixels of the objects that have no GT."""

from collections.abc import Sequence

import numpy as np

from midrib.formats.files.pictures import encode_mask
from midrib.formats.gt.folder import IGNORE
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.stored.extras import IgnoredObject
from midrib.skeleton.arrays import Mask


def write_ignore(item: PartInput) -> dict[str, bytes]:
    """Asked for by name, the part has a file for every item, even a blank one."""
    return write_any_ignore(item) or {IGNORE: encode_mask(np.zeros(item.size[::-1], np.bool_))}


def write_any_ignore(item: PartInput) -> dict[str, bytes]:
    if not item.extras.ignored:
        return {}
    region = ignore_region(item.extras.ignored, item.targets, item.size[::-1])
    return {IGNORE: encode_mask(region)} if region.any() else {}


def ignore_region(
    ignored: Sequence[IgnoredObject], targets: Sequence[TargetTruth], extent: tuple[int, ...]
) -> Mask:
    """Where an ignored object and a target overlap, the smaller one is taken to be in front.

    So a tie on a person is ignored whole, and a person in a crowd is scored. An object that would
    hide half of a target is more likely a second outline of it, and hides none.
    """
    region = np.zeros(extent, np.bool_)
    shapes = [(target.shape.ravel(), np.count_nonzero(target.shape)) for target in targets]
    for each in ignored:
        pixels = np.flatnonzero(each.shape.decode())
        is_shown = np.ones(len(pixels), np.bool_)
        for shape, area in () if each.is_on_top else shapes:
            shared = shape[pixels]
            if each.label is None or len(pixels) >= area or 2 * np.count_nonzero(shared) >= area:
                is_shown &= ~shared
        region.flat[pixels[is_shown]] = True
    return region
