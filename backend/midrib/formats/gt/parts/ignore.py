"""The part `ignore`: the pixels of the objects that have no GT."""

from collections.abc import Mapping, Sequence

import numpy as np

from midrib.formats.files.pictures import decode_mask, encode_mask
from midrib.formats.gt.folder import IGNORE, SHAPE, SKELETON
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.stored.extras import IgnoredObject
from midrib.skeleton.arrays import Mask


def write_ignore(item: PartInput) -> dict[str, bytes]:
    """Asked for by name, the part has a file for every item, even a blank one."""
    return write_any_ignore(item) or {IGNORE: encode_mask(np.zeros(item.size[::-1], np.bool_))}


def write_any_ignore(item: PartInput) -> dict[str, bytes]:
    region = ignore_region(item.extras.ignored, item.basic_files)
    return {} if region is None else {IGNORE: encode_mask(region)}


def ignore_region(
    ignored: Sequence[IgnoredObject], basic_files: Mapping[str, bytes]
) -> Mask | None:
    """Return None if there is none. A target that has GT is never ignored, even within a crowd."""
    if not ignored:
        return None
    has_gt = decode_mask(basic_files[SHAPE]) | decode_mask(basic_files[SKELETON])
    region = np.zeros_like(has_gt)
    for each in ignored:
        region |= each.shape.decode()
    region &= ~has_gt
    return region if region.any() else None
