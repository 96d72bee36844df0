"""Computes a shape's axis: crops the shape, finds its ridge, and traces the ridge into a graph."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from midrib.errors import InputError
from midrib.limits import MAX_SEGMENTS, check_picture_size, check_segment_count
from midrib.skeleton.arrays import Bytes, Ints, Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.kernels.contours import trace_contours
from midrib.skeleton.kernels.distances import DistanceField, measure_distances
from midrib.skeleton.kernels.ends import finish_ends
from midrib.skeleton.kernels.frames import bound_object, frame_object, to_pixels, to_points
from midrib.skeleton.kernels.ridge import mark_anchors, peel
from midrib.skeleton.kernels.tracing import depth_keys, number_nodes, trace_paths


@dataclass(frozen=True)
class Frame:
    """The position of a grid in the picture. It converts between grid indices and (x, y) points."""

    left: int
    top: int
    width: int
    height: int

    def points(self, pixels: Ints) -> Ints:
        return to_points(np.ascontiguousarray(pixels, np.int32), self.left, self.top, self.width)

    def pixels(self, points: Ints) -> Ints:
        return to_pixels(np.ascontiguousarray(points, np.int32), self.left, self.top, self.width)

    def grid(self, pixels: Ints) -> Bytes:
        grid = np.zeros(self.width * self.height, np.uint8)
        grid[pixels] = 1
        return grid


@dataclass(frozen=True)
class FramedShape:
    """A shape with its contours and distances. It is cropped, so its position cannot matter."""

    shape: Mask
    frame: Frame
    field: DistanceField


def frame_shape(shape: ArrayLike) -> FramedShape:
    mask = _as_mask(shape)
    # A boolean array may hold any non-zero byte for True, as those from Pillow do.
    picture = np.ascontiguousarray(mask).view(np.uint8)
    # Some arrays arrive read-only. If all are, numba compiles only one version.
    picture.flags.writeable = False
    left, top, width, height = bound_object(picture)
    if not height:
        raise InputError("The shape is empty: it has no non-zero pixel.")
    frame = Frame(left - 1, top - 1, width + 2, height + 2)
    grid = frame_object(picture, frame.left, frame.top, frame.width, frame.height)
    runs = (np.flatnonzero(grid[1:] != grid[:-1]) + 1).astype(np.int32).reshape(-1, 2)
    contours = trace_contours(grid, frame.width, runs, 2 * MAX_SEGMENTS)
    # A segment accounts for two contours at most, so noise is refused before the costly steps.
    check_segment_count((len(contours.lengths) + 1) // 2)
    return FramedShape(mask, frame, measure_distances(grid, frame.width, runs, contours))


def find_ridge(framed: FramedShape) -> tuple[Bytes, Ints]:
    """Returns the axis as a grid, and its pixels in row-major order."""
    ridge = framed.field.grid.copy()
    mark_anchors(framed.field, ridge)
    pixels = np.sort(finish_ends(framed.field, ridge, peel(framed.field, ridge)))
    return ridge, pixels


def trace_axis(framed: FramedShape, ridge: Bytes, pixels: Ints) -> Axis:
    runs = framed.field.runs
    area = int((runs[:, 1] - runs[:, 0]).sum())  # There are far fewer runs than pixels.
    return _trace(framed.shape, area, framed.frame, ridge, pixels, framed.field.depth)


def axis_of_grid(shape: Mask, frame: Frame, grid: Bytes, pixels: Ints, depth: Ints) -> Axis:
    return _trace(shape, int(np.count_nonzero(shape)), frame, grid, pixels, depth)


def _trace(shape: Mask, area: int, frame: Frame, grid: Bytes, pixels: Ints, depth: Ints) -> Axis:
    # One sort of combined keys is several times as fast as a stable sort.
    keys = depth_keys(pixels, depth)
    keys.sort()
    deepest_first = keys.astype(np.int32)
    path, offsets = trace_paths(grid, frame.width, deepest_first, np.zeros(len(pixels), np.bool_))
    check_segment_count(len(offsets) - 1)
    ends, tip_count = number_nodes(path, offsets)
    height, width = shape.shape
    return Axis(
        width=width,
        height=height,
        area=area,
        points=frame.points(path),
        depths=depth.take(path),
        offsets=offsets,
        ends=ends,
        tip_count=tip_count,
    )


def _as_mask(shape: ArrayLike) -> Mask:
    array = np.asarray(shape)
    if array.ndim != 2:
        raise InputError(
            f"Expected a 2-D array, got one of shape {array.shape}. "
            "Reduce a colour picture to one channel, with non-zero for the object."
        )
    if array.dtype.kind not in "biuf":
        raise InputError(f"Expected an array of booleans or numbers, got dtype {array.dtype}.")
    check_picture_size(array.shape[1], array.shape[0])
    return array.astype(np.bool_, copy=False)
