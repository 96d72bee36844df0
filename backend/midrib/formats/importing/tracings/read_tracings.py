"""Reads all tracings of an item, in pixels, and checks that they fit its picture."""

import numpy as np

from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.samples import SampleFiles, is_swc_role, tracing_roles
from midrib.formats.importing.tracings.placement import swc_in_pixels
from midrib.formats.importing.tracings.rsml import read_rsml
from midrib.formats.importing.tracings.swc import read_swc
from midrib.formats.importing.tracings.swc_graph import swc_graph
from midrib.formats.importing.tracings.tracing import TracedTarget, Tracing, is_on_picture
from midrib.formats.stored.placement import PLACEMENT
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Floats, Size


def read_tracings(files: SampleFiles, size: Size, notes: list[str]) -> Tracing:
    """`size` is the picture's, as its annotator saw it. Each target has at least one point."""
    targets, scales = list[TracedTarget](), list[Scale]()
    for role in tracing_roles(files):
        tracing = _read(role, files, notes)
        if traced := [target for target in tracing.targets if len(target.graph.points)]:
            points = np.concatenate([target.graph.points[:, :2] for target in traced])
            _check_fit(points, size, role, is_placed=bool(tracing.scale) or PLACEMENT in files)
        if len(traced) < max(len(tracing.targets), 1):
            notes.append("A tracing with no points gives no target.")
        targets += traced
        scales += [tracing.scale] if tracing.scale else []
        check_target_count(len(targets), size[0] * size[1])
    if other := next((scale for scale in scales if not scale.agrees_with(scales[0])), None):
        raise InputError(f"Its files differ in the size of a pixel: {scales[0]} and {other}.")
    return Tracing(targets, scales[0] if scales else None)


def _read(role: str, files: SampleFiles, notes: list[str]) -> Tracing:
    if not is_swc_role(role):
        return read_rsml(files[role], notes)
    swc = read_swc(files[role], notes)
    graph = swc_in_pixels(swc_graph(swc), swc, role, files)
    return Tracing([TracedTarget("", graph)], swc.header.scale)


def _check_fit(points: Floats, size: Size, role: str, *, is_placed: bool) -> None:
    if is_on_picture(points, size).mean() >= 0.5:
        return
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    raise InputError(
        f"It lies mostly outside the picture of {size[0]} x {size[1]} pixels, at x from "
        f"{left:.0f} to {right:.0f} and y from {top:.0f} to {bottom:.0f}. "
        + _likely_cause(points, size, role, is_placed)
    )


def _likely_cause(points: Floats, size: Size, role: str, is_placed: bool) -> str:
    if (np.rint(points) < 0).any(axis=1).mean() > 0.25:
        return "Its origin is probably not the picture's top left corner, or its y points up."
    if is_on_picture(points, size[::-1]).all():
        return "Its x and y are probably swapped, or the picture was turned after it was traced."
    if is_swc_role(role) and not is_placed:
        return (
            "It is probably in a unit such as micrometres. If so, set the pixel size, or give it "
            "in a first line such as: # pixel_size 0.5 um"
        )
    if is_swc_role(role):
        return "Its pixel size is probably wrong, or that of a larger copy of the picture."
    return "It was probably traced on a larger or uncropped copy, or is not in pixels."
