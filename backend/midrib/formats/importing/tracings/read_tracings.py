"""Reads all tracings of an item, in pixels, and checks that they fit its picture."""

import numpy as np

from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.annotations.orientation import has_aspect_of
from midrib.formats.importing.samples import SampleFiles, tracing_roles
from midrib.formats.importing.tracings.napari import read_napari
from midrib.formats.importing.tracings.placement import noted_slice_distance, swc_in_pixels
from midrib.formats.importing.tracings.polyline_graph import LabelledLine, polyline_graph
from midrib.formats.importing.tracings.rsml import read_rsml
from midrib.formats.importing.tracings.swc import read_swc
from midrib.formats.importing.tracings.swc_graph import swc_graph
from midrib.formats.importing.tracings.tracing import TracedTarget, Tracing
from midrib.formats.stored.placement import PLACEMENT, read_placement
from midrib.formats.stored.polylines import POLYLINES, read_polylines
from midrib.limits import check_target_count
from midrib.skeleton.arrays import Floats, Size
from midrib.skeleton.traced.drawing import is_inside


def read_tracings(files: SampleFiles, size: Size, notes: list[str]) -> Tracing:
    """`size` is the picture's, as its annotator saw it. Each target has at least one point."""
    targets, scales = list[TracedTarget](), list[Scale]()
    for role in tracing_roles(files):
        tracing = _read(role, files, size, notes)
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


def _read(role: str, files: SampleFiles, size: Size, notes: list[str]) -> Tracing:
    if role == POLYLINES:
        graph = polyline_graph(_drawn_lines(files[role], size, notes), notes)
        return Tracing([TracedTarget("", graph)], None)
    if role.startswith("napari"):
        lines = read_napari(files[role], notes)
        depths = np.array([z for line in lines for z in line.points[:, 2]])
        step = (1, 1, noted_slice_distance(depths, files, notes))
        lines = [LabelledLine(label, points * step) for label, points in lines]
        return Tracing([TracedTarget("", polyline_graph(lines, notes))], None)
    stored = read_placement(files.get(PLACEMENT)).pixel_sizes.get(role)
    placed = stored.scale if stored else None
    if role.startswith("rsml"):
        return read_rsml(files[role], notes, placed)
    swc = read_swc(files[role], notes)
    graph = swc_in_pixels(swc_graph(swc), swc, placed, files, notes)
    return Tracing([TracedTarget("", graph)], None if placed else swc.header.scale)


def _drawn_lines(data: bytes, size: Size, notes: list[str]) -> list[LabelledLine]:
    stored, lines = read_polylines(data), []
    if stored.size != size:
        sizes = "{} x {} to {} x {}".format(*stored.size, *size)
        if not has_aspect_of(stored.size, size):
            raise InputError(f"Its lines would have to be stretched from {sizes}, another aspect.")
        notes.append(f"Its lines are resized from {sizes}.")
    for line in stored.lines:
        points = np.reshape(line.points, (-1, 2)) * np.divide(size, stored.size)
        # These tools let a line reach the far edge of the last pixel.
        points = np.where(points <= size, np.minimum(points, np.subtract(size, 1)), points)
        lines.append(LabelledLine(line.label, np.pad(points, ((0, 0), (0, 1)))))
    return lines


def _check_fit(points: Floats, size: Size, role: str, *, is_placed: bool) -> None:
    if is_inside(points, size).mean() >= 0.5:
        return
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    raise InputError(
        f"It lies mostly outside the picture of {size[0]} x {size[1]} pixels, at x from "
        f"{left:.0f} to {right:.0f} and y from {top:.0f} to {bottom:.0f}. "
        + _likely_cause(points, size, role, is_placed)
    )


def _likely_cause(points: Floats, size: Size, role: str, is_placed: bool) -> str:
    if (np.rint(points) < 0).any(axis=1).mean() > 0.25:
        cause = "Its origin is probably not the picture's top left corner, or its y points up."
        return cause + (" A first line # OFFSET X Y Z moves it." if role.startswith("swc") else "")
    if is_inside(points, size[::-1]).all():
        return "Its x and y are probably swapped, or the picture was turned after it was traced."
    if role.startswith("swc") and not is_placed:
        return (
            "It is probably in a unit such as micrometres. If so, set the pixel size, or give it "
            "in a first line such as: # pixel_size 0.5 um"
        )
    if role.startswith("swc"):
        return "Its pixel size is probably wrong, or that of a larger copy of the picture."
    return "It was probably traced on a larger or uncropped copy, or is not in pixels."
