"""The parts that are pictures: `image`, `dilated`, `object`, `boundary`, `radius` and `thumb`."""

import numpy as np
from PIL import Image
from scipy import ndimage

from midrib.formats.files.picture_metadata import PNG_SIGNATURE
from midrib.formats.files.pictures import (
    decode_mask,
    encode_mask,
    encode_png,
    encode_union,
    open_picture,
)
from midrib.formats.files.thumbnails import draw_thumbnail
from midrib.formats.gt.folder import DILATED, IMAGE_JPEG, IMAGE_PNG, SKELETON, THUMBNAIL
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.parts.interface import PartInput
from midrib.skeleton.arrays import Floats, Size
from midrib.skeleton.pruned_skeleton import kept_segments
from midrib.skeleton.traced.drawing import stated_radii


def write_image(item: PartInput) -> dict[str, bytes]:
    return {IMAGE_PNG if item.picture.startswith(PNG_SIGNATURE) else IMAGE_JPEG: item.picture}


def write_dilated(item: PartInput) -> dict[str, bytes]:
    radius, skeleton = item.dilate, decode_mask(item.basic_files[SKELETON])
    disc = np.hypot(*(np.indices((2 * radius + 1,) * 2) - radius)) <= radius + 0.5
    return {DILATED: encode_mask(ndimage.binary_dilation(skeleton, disc))}


def write_object(item: PartInput) -> dict[str, bytes]:
    cut_out = Image.new("RGBA", item.size)
    cut_out.paste(open_picture(item.picture).convert("RGB"), mask=item.shape)
    return {"object/{}.png": encode_png(cut_out)}


def write_boundary(item: PartInput) -> dict[str, bytes]:
    boundaries = (target.shape & ~ndimage.binary_erosion(target.shape) for target in item.targets)
    return {"boundary/{}.png": encode_union(boundaries, item.size)}


def write_radius(item: PartInput) -> dict[str, bytes]:
    radius_map = np.zeros(item.size[::-1], np.uint16)
    for target in item.targets:
        traced = _traced_radii(target.network, item.size) if target.network else None
        for points, radii in target.branches:
            x, y = points.T
            rounded = np.rint(radii if traced is None else traced[y, x])
            if target.unmeasured is not None and (traced is None or target.drawn is not None):
                rounded[target.unmeasured[y, x]] = 0
            radius_map[y, x] = np.maximum(radius_map[y, x], rounded)
    return {"radius/{}.png": encode_png(Image.fromarray(radius_map))}


def _traced_radii(network: NetworkRecord, size: Size) -> Floats | None:
    """A tracing's shape is only drawn from its lines, so their radii are not measured on it."""
    if network.tracing is None:
        return None
    axis, choice = network.axis(np.broadcast_to(np.int32(0), size[::-1])), network.choice
    assert axis.lines
    is_kept = kept_segments(axis, choice.tips, choice.cuts, choice.roots)
    radii = stated_radii(axis.lines, is_kept, size)
    return np.where(radii > 0, radii.clip(1), 0)


def write_thumbnails(item: PartInput) -> dict[str, bytes]:
    photograph = open_picture(item.picture) if item.is_photograph else None
    return {
        THUMBNAIL: encode_png(draw_thumbnail(item.targets, item.size, item.shape, photograph)),
        "thumb_skeleton/{}.png": encode_png(draw_thumbnail(item.targets, item.size)),
    }
