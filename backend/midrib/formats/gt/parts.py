"""The files that a GT folder holds for one item, keyed by path with `{}` for its name."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np
from PIL import Image
from scipy import ndimage

from midrib.choices import NetworkPart
from midrib.formats.files.picture_metadata import without_metadata
from midrib.formats.files.pictures import encode_mask, encode_png, open_picture
from midrib.formats.files.thumbnails import draw_thumbnail
from midrib.formats.gt.folder import GRAPH, PICTURE, SHAPE, SKELETON, FolderContents
from midrib.formats.gt.graph import TargetTruth, decode_graph, encode_graph
from midrib.formats.gt.skeview import encode_mat
from midrib.skeleton.arrays import Mask


def basic_files(targets: Sequence[TargetTruth], size: tuple[int, int]) -> dict[str, bytes]:
    """`size` is the item's width and height."""
    return {
        SHAPE: encode_mask(_union((target.shape for target in targets), size)),
        SKELETON: encode_mask(_union((target.skeleton for target in targets), size)),
        GRAPH: encode_graph(targets),
    }


def further_files(
    basic: dict[str, bytes], picture: bytes, contents: FolderContents, *, is_photograph: bool
) -> dict[str, bytes]:
    """`picture` is upright, as PNG or JPEG. The history is not made here."""
    parts, files = set(contents.parts), {}
    picture = without_metadata(picture)
    if "image" in parts:
        files["image/{}.png" if picture.startswith(b"\x89PNG") else "image/{}.jpg"] = picture
    if "parquet" in parts:
        files[PICTURE] = picture
    undrawn = {"image", "lists", "history", "parquet", *get_args(NetworkPart)}
    if not (contents.dilate or parts - undrawn):
        return files
    targets, shape = decode_graph(basic[GRAPH]), open_picture(basic[SHAPE])
    if contents.dilate:
        skeleton = np.asarray(open_picture(basic[SKELETON])) > 0
        files["dilated/{}.png"] = encode_mask(_dilated(skeleton, contents.dilate))
    if "object" in parts:
        cut_out = Image.new("RGBA", shape.size)
        cut_out.paste(open_picture(picture).convert("RGB"), mask=shape)
        files["object/{}.png"] = encode_png(cut_out)
    if "boundary" in parts:
        boundaries = (target.shape & ~ndimage.binary_erosion(target.shape) for target in targets)
        files["boundary/{}.png"] = encode_mask(_union(boundaries, shape.size))
    if "radius" in parts:
        files["radius/{}.png"] = encode_png(_radius_map(targets, shape.size))
    if "thumb" in parts:
        backdrop = open_picture(picture) if is_photograph else None
        files["thumb/{}.png"] = encode_png(draw_thumbnail(targets, shape.size, shape, backdrop))
        files["thumb_skeleton/{}.png"] = encode_png(draw_thumbnail(targets, shape.size))
    if "mat" in parts:
        for position, target in enumerate(targets):
            suffix = f".{position}" if len(targets) > 1 else ""
            files[f"mat/{{}}{suffix}.mat"] = encode_mat(target)
    return files


def _union(masks: Iterable[Mask], size: tuple[int, int]) -> Mask:
    union = np.zeros(size[::-1], np.bool_)
    for mask in masks:
        union |= mask
    return union


def _dilated(skeleton: Mask, radius: int) -> Mask:
    disc = np.hypot(*(np.indices((2 * radius + 1,) * 2) - radius)) <= radius + 0.5
    dilated: Mask = ndimage.binary_dilation(skeleton, disc)
    return dilated


def _radius_map(targets: Sequence[TargetTruth], size: tuple[int, int]) -> Image.Image:
    radii = np.zeros(size[::-1], np.uint16)
    for target in targets:
        for points, own in target.branches:
            x, y = points.T
            radii[y, x] = np.maximum(radii[y, x], np.rint(own))
    return Image.fromarray(radii)
