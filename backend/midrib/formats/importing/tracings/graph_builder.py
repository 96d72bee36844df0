"""Puts a `TracedGraph` together from points and strands."""

from collections.abc import Sequence
from itertools import compress, count, pairwise

import numpy as np

from midrib.limits import MAX_LABEL_LENGTH, check_tracing
from midrib.skeleton.arrays import Floats
from midrib.skeleton.traced.traced_graph import TracedGraph


class GraphBuilder:
    def __init__(self) -> None:
        self.points: list[Sequence[float]] = []
        self.roots: list[int] = []
        self.somas: list[int] = []
        self._radii: list[float] = []
        self._links: list[tuple[int, int]] = []
        self._strands: list[int] = []
        self._labels: list[str] = []
        self._attachments: list[int] = []
        self._strand_count = 0

    def add_points(self, points: Floats, radii: Floats | None = None) -> list[int]:
        """Returns their indices. Programs write radii of 0 for a strand that was not measured."""
        first = len(self.points)
        self.points += points.tolist()
        if radii is None or not (radii > 0).any():
            radii = np.full(len(points), np.nan)
        self._radii += np.where(radii < 0, np.nan, radii).tolist()
        return list(range(first, len(self.points)))

    def add_strand(
        self, path: Sequence[int], labels: Sequence[str], is_attachment: Sequence[bool] = ()
    ) -> None:
        """`labels` and `is_attachment` are for each link."""
        self._attachments += compress(count(len(self._links)), is_attachment)
        self._links += pairwise(path)
        self._labels += (label[:MAX_LABEL_LENGTH].rstrip() for label in labels)
        self._strands += [self._strand_count] * (len(path) - 1)
        self._strand_count += len(path) > 1
        check_tracing(strands=self._strand_count)

    def build(self) -> TracedGraph:
        is_attachment = np.zeros(len(self._links), np.bool_)
        is_attachment[self._attachments] = True
        return TracedGraph(
            points=np.array(self.points, np.float64).reshape(-1, 3),
            radii=np.array(self._radii, np.float64),
            links=np.array(self._links, np.int32).reshape(-1, 2),
            strands=np.array(self._strands, np.int32),
            labels=tuple(self._labels),
            is_attachment=is_attachment,
            roots=np.array(self.roots, np.int32),
            somas=np.array(self.somas, np.int32),
        )
