"""Centre lines as a graph of their pixels."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from midrib.skeleton.arrays import Floats, Ints, Mask


def points_of(mask: Mask) -> Floats:
    """As (x, y)."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.column_stack([columns, rows]).astype(np.float64)


class LineGraph:
    def __init__(self, lines: Mask) -> None:
        self.points = points_of(lines)
        self.tree = KDTree(self.points)
        pairs = self.tree.query_pairs(1.5, output_type="ndarray")
        (x, y), (other_x, other_y) = (self.points[side].T.astype(int) for side in pairs.T)
        cuts_corner = (x != other_x) & (y != other_y) & (lines[y, other_x] | lines[other_y, x])
        self._pairs = pairs[~cuts_corner]
        self._links = self._matrix(np.ones(len(self._pairs)))

    def branches(self) -> Iterator[Ints]:
        """Each runs between junctions or tips, and includes both."""
        is_inner = np.diff(self._links.indptr) == 2
        for start in np.flatnonzero(~is_inner).tolist():
            for first in self.neighbours(start):
                branch = [start, first]
                while is_inner[branch[-1]]:
                    branch.append(sum(self.neighbours(branch[-1])) - branch[-2])
                if branch[:2] < branch[:-3:-1]:  # it is also found from its other end
                    yield np.array(branch)

    def neighbours(self, pixel: int) -> list[int]:
        return list(self._links.indices[self._links.indptr[pixel] : self._links.indptr[pixel + 1]])

    def pieces(self, is_kept: Mask) -> Ints:
        """Numbers the connected pieces of the kept pixels. Any other pixel is its own piece."""
        links = self._matrix(is_kept[self._pairs].all(axis=1).astype(np.float64))
        links.eliminate_zeros()
        return np.asarray(csgraph.connected_components(links)[1])

    def richest_route(self, worth: Floats) -> Ints:
        """The route whose pixels are worth most together. Loops are cut where they are poorest."""
        count = len(worth)
        costs = 2 * worth.max() + 1 - worth[self._pairs].sum(axis=1)
        forest = csgraph.minimum_spanning_tree(self._matrix(costs))
        totals, onward = worth.tolist(), [-1] * count  # of the best way down from each pixel
        best, top = -np.inf, (0, -1, -1)
        for root in np.unique(csgraph.connected_components(forest)[1], return_index=True)[1]:
            order, parents = csgraph.breadth_first_order(forest, root, directed=False)
            for pixel, parent in zip(
                order[:0:-1].tolist(), parents[order[:0:-1]].tolist(), strict=True
            ):
                if totals[parent] + totals[pixel] > best:
                    best, top = totals[parent] + totals[pixel], (parent, onward[parent], pixel)
                if worth[parent] + totals[pixel] > totals[parent]:
                    totals[parent], onward[parent] = worth[parent] + totals[pixel], pixel

        def down(pixel: int) -> list[int]:
            way = []
            while pixel >= 0:
                way.append(pixel)
                pixel = onward[pixel]
            return way

        return np.array([*down(top[1])[::-1], top[0], *down(top[2])])

    def _matrix(self, weights: Floats) -> sparse.csr_array:
        shape = (len(self.points),) * 2
        links = sparse.csr_array((weights, tuple(self._pairs.T.astype(np.int32))), shape)
        return sparse.csr_array(links + links.T)
