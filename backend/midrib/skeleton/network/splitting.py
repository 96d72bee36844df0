"""Adds nodes to an axis, at the points where one strand ends part of the way along another."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.network.crossing_routes import DirectedSegment


class SplitAxis:
    """An axis that is split at some points. Tips keep their ids, and segments their order."""

    def __init__(self, axis: Axis, point_indices: Collection[int]) -> None:
        inner = np.setdiff1d(list(point_indices), [*axis.offsets, *(axis.offsets - 1)]).astype(
            np.int32
        )
        self._before = np.searchsorted(inner, axis.offsets)  # new nodes, by segment
        starts = np.sort(np.append(axis.offsets, inner))
        ends = np.empty((len(starts) - 1, 2), np.int32)
        firsts = np.arange(len(axis.offsets)) + self._before
        ends[firsts[:-1], 0], ends[firsts[1:] - 1, 1] = axis.ends.T
        pieces = np.searchsorted(starts, inner)
        ends[pieces, 0] = ends[pieces - 1, 1] = len(axis.nodes) + np.arange(len(inner))
        self.axis = replace(
            axis,
            points=np.insert(axis.points, inner, axis.points[inner], axis=0),
            depths=np.insert(axis.depths, inner, axis.depths[inner]),
            offsets=(starts + np.searchsorted(inner, starts, side="right")).astype(np.int32),
            ends=ends,
        )

    def pieces(self, segment: int) -> range:
        """Returns the new segments that an old one has become."""
        return range(segment + self._before[segment], segment + 1 + self._before[segment + 1])

    def steps(self, steps: Iterable[DirectedSegment], length: int) -> list[DirectedSegment]:
        """Maps a path to the new axis, and cuts it off after `length` steps from pixel to pixel."""
        offsets, found = self.axis.offsets, []
        for segment, side in steps:
            for piece in self.pieces(segment)[:: 1 - 2 * side]:
                length -= offsets[piece + 1] - offsets[piece] - 1
                if length >= 0:
                    found.append((piece, side))
        return found
