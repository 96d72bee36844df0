"""Turns an item's tracings into targets, after checking that they fit its photograph."""

import numpy as np

from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations.rasterize_tracings import (
    is_inside,
    rasterize_tracing,
    traced_pixels,
)
from midrib.formats.importing.annotations.rsml import read_rsml
from midrib.formats.importing.annotations.swc import read_swc
from midrib.formats.importing.annotations.tracing import TracedTree
from midrib.formats.importing.samples import RawTarget, SampleFiles, tracing_roles
from midrib.limits import check_target_count, check_tracing
from midrib.skeleton.arrays import Floats, Size


def traced_targets(
    files: SampleFiles, size: Size, notes: list[str]
) -> tuple[list[RawTarget], Scale | None]:
    trees, scales = list[TracedTree](), set[Scale]()
    for role in tracing_roles(files):
        is_swc = role.startswith("swc")
        tracing = read_swc(files[role]) if is_swc else read_rsml(files[role], notes)
        if traced := [tree for tree in tracing.trees if tree.strands]:
            _check_fit(traced, size, is_swc, tracing.scale)
        if len(traced) < max(len(tracing.trees), 1):
            notes.append("A tracing with no points gives no target.")
        trees += traced
        scales.update([tracing.scale] if tracing.scale else [])
        check_target_count(len(trees), size[0] * size[1])
    if len(scales) > 1:
        stated = " and ".join(map(str, sorted(scales)[:2]))
        raise InputError(f"Its files differ in the size of a pixel: {stated}.")
    return _targets(trees, size, notes), min(scales, default=None)


def _targets(trees: list[TracedTree], size: Size, notes: list[str]) -> list[RawTarget]:
    rasterized, length, area = [], 0, 0.0
    for tree in trees:
        rasterized.append(pixels := traced_pixels(tree))
        if (radius := pixels.radii.max()) > max(size):
            raise InputError(
                f"It is {2 * radius:,.0f} pixels wide in one place, which is more than its "
                "picture. Its widths are probably in another unit than its points."
            )
        length, area = length + len(pixels.pixels), area + 2 * pixels.radii.sum()
        check_tracing(length=length, area=area)
    targets = []
    for tree, pixels in zip(trees, rasterized, strict=True):
        if not (inside := is_inside(pixels.pixels, size)).all():
            notes.append("Part of its tracing lies outside the picture, and is left out.")
        if inside.any():
            targets.append(
                RawTarget(tree.label, *rasterize_tracing(pixels, size), tuple(tree.strands))
            )
    return targets


def _check_fit(trees: list[TracedTree], size: Size, is_swc: bool, scale: Scale | None) -> None:
    points = np.concatenate([strand.points for tree in trees for strand in tree.strands])
    if is_inside(points, size).mean() >= 0.5:
        return
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    raise InputError(
        f"It lies mostly outside the picture of {size[0]} x {size[1]} pixels, at x from "
        f"{left:.0f} to {right:.0f} and y from {top:.0f} to {bottom:.0f}. "
        + _likely_cause(points, size, is_swc, scale)
    )


def _likely_cause(points: Floats, size: Size, is_swc: bool, scale: Scale | None) -> str:
    if (np.rint(points) < 0).any(axis=1).mean() > 0.25:
        return "Its origin is probably not the picture's top left corner, or its y points up."
    if is_inside(points, size[::-1]).all():
        return "Its x and y are probably swapped, or the picture was turned after it was traced."
    if is_swc and not scale:
        return (
            "It is probably in a unit such as micrometres. If so, give a pixel's size in a first "
            "line such as: # pixel_size 0.5 um"
        )
    if is_swc:
        return "Its pixel_size is probably wrong, or that of a larger copy of the picture."
    return "It was probably traced on a larger or uncropped copy, or is not in pixels."
