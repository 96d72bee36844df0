"""Turns a choice of tips into a skeleton's pixels, branches and measures."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats, Ints, Mask, Point
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.junctions import join_at_junctions
from midrib.skeleton.axis.medial import Frame
from midrib.skeleton.choice import Choice
from midrib.skeleton.kernels.coverage import paint_runs, trace_disc_runs
from midrib.skeleton.kernels.pruning import strip_tips
from midrib.skeleton.kernels.tracing import (
    count_neighbours,
    measure_paths,
    thin_to_tips,
    trace_paths,
)


@dataclass(frozen=True)
class Branch:
    """A run of skeleton pixels between endpoints or junctions, both included.

    `points` is an N x 2 array of (x, y), and `radii` their distances to the background. A loop
    ends where it starts.
    """

    points: Ints
    radii: Floats


def kept_segments(
    axis: Axis, tips: Iterable[int], cuts: Iterable[int] = (), roots: Iterable[int] = ()
) -> Mask:
    """Marks the loops and the paths that join loops, `tips` and `roots`, without the `cuts`.

    A root that is a tip counts only if it is among `tips`.
    """
    kept_nodes = np.zeros(len(axis.nodes), np.bool_)
    kept_nodes[[*tips, *(root for root in roots if axis.tip_count <= root < len(axis.nodes))]] = (
        True
    )
    kept: Mask = strip_tips(axis.ends, len(axis.nodes), kept_nodes) < 0
    kept[list(cuts)] = False
    return kept


class Skeleton:
    """A pruned skeleton, as `midrib.skeletonize` returns it. Points are (x, y), from 0."""

    def __init__(
        self, axis: Axis, tips: Iterable[int], cuts: Iterable[int] = (), roots: Iterable[int] = ()
    ) -> None:
        kept = kept_segments(axis, tips, cuts, roots)
        on_path = np.repeat(kept, np.diff(axis.offsets))
        degrees = np.bincount(axis.ends[kept].flat, minlength=len(axis.nodes))
        exits = axis.points[:0]
        if axis.lines and axis.depths[on_path].any():  # nothing outside the picture is drawn
            on_path &= axis.depths > 0
            exits = axis.points[on_path & binary_dilation(axis.depths == 0)]
            degrees[axis.nodes[:, 2] == 0] = 0
        frame = Frame(*axis.box)
        # One sort of each pixel with its depth is much quicker than `unique` with an index.
        keys = np.sort((frame.pixels(axis.points).astype(np.int64) << 32 | axis.depths)[on_path])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        pixels = (keys >> 32).astype(np.int32)
        # The kept tips, and the ends that cuts leave.
        tip_pixels = frame.pixels(axis.nodes[degrees == 1])
        is_tip = np.zeros(len(pixels), np.bool_)
        is_tip[np.searchsorted(pixels, np.append(tip_pixels, frame.pixels(exits)))] = True
        thin = thin_to_tips(frame.grid(pixels), frame.width, pixels, is_tip)

        self._axis, self._frame, self._tip_pixels = axis, frame, tip_pixels
        self._degrees = degrees
        self._pixels: Ints = pixels[thin]
        self._depths: Ints = keys[thin].astype(np.int32)

    @classmethod
    def of(cls, axis: Axis, choice: Choice) -> "Skeleton":
        return cls(axis, choice.tips, choice.cuts, choice.roots)

    def __repr__(self) -> str:
        return f"<Skeleton with {len(self.endpoints)} endpoints, {len(self.junctions)} junctions>"

    @cached_property
    def mask(self) -> Mask:
        """True on the skeleton; the size of the shape's array."""
        mask = np.zeros((self._axis.height, self._axis.width), np.bool_)
        x, y = self._frame.points(self._pixels).T
        mask[y, x] = True
        return mask

    @property
    def endpoints(self) -> list[Point]:
        """The pixels with one neighbour, sorted. Of a tracing, they are its own ends."""
        if self._axis.lines:
            return self._sorted_points(self._tip_pixels)
        grid = self._frame.grid(self._pixels)
        is_end = count_neighbours(grid, self._frame.width, self._tip_pixels) == 1
        return self._sorted_points(self._tip_pixels[is_end])

    @property
    def junctions(self) -> list[Point]:
        """The deepest of each group of touching pixels with three or more neighbours, sorted.

        Of a tracing, they are the pixels nearest to its own forks. Lines that cross make none.
        """
        if self._axis.lines:
            forks = self._axis.nodes[self._degrees > 2, :2]
            nearest = KDTree(self._frame.points(self._pixels)).query(forks)[1]
            return self._sorted_points(self._pixels[nearest])
        return self._sorted_points(self._graph[1])

    @cached_property
    def branches(self) -> list[Branch]:
        """Together these hold every pixel of the skeleton."""
        return [
            Branch(self._frame.points(path), np.sqrt(self._depths_at(path), dtype=np.float64))
            for path in self._graph[0]
        ]

    @cached_property
    def reconstruction_error(self) -> float:
        """The share of the shape that the skeleton's discs leave uncovered."""
        frame = self._frame
        path, offsets = self._trace(np.zeros(len(self._pixels), np.bool_))
        points = Frame(0, 0, frame.width, frame.height).points(path)
        covered = np.zeros((frame.height, frame.width), np.uint8)
        paint_runs(
            covered, trace_disc_runs(points, self._depths_at(path), offsets, frame.height).runs
        )
        return 1 - int(np.count_nonzero(covered)) / self._axis.area

    @cached_property
    def simplicity(self) -> float:
        """1 / (G + 1), where G is the skeleton's length divided by its mean path length."""
        grid, deepest_first = self._frame.grid(self._pixels), self._pixels[self._deepest_first]
        components = measure_paths(grid, self._frame.width, deepest_first).tolist()
        return 1 / (1 + float(sum(size / path if path else 1 for size, path in components)))

    @cached_property
    def _deepest_first(self) -> Ints:
        return np.argsort(-self._depths, kind="stable").astype(np.int32)

    @cached_property
    def _graph(self) -> tuple[list[Ints], Ints]:
        grid = self._frame.grid(self._pixels)
        forks = count_neighbours(grid, self._frame.width, self._pixels) >= 3
        path, offsets = self._trace(forks)
        fork_pixels = self._pixels[self._deepest_first][forks[self._deepest_first]]
        return join_at_junctions(np.split(path, offsets[1:-1]), fork_pixels)

    def _trace(self, split_at: Mask) -> tuple[Ints, Ints]:
        order, grid = self._deepest_first, self._frame.grid(self._pixels)
        return trace_paths(grid, self._frame.width, self._pixels[order], split_at[order])

    def _depths_at(self, pixels: Ints) -> Ints:
        return self._depths[np.searchsorted(self._pixels, pixels)]

    def _sorted_points(self, pixels: Ints) -> list[Point]:
        return sorted((x, y) for x, y in self._frame.points(pixels).tolist())
