"""Computes the descriptors by which skeletons are matched, whatever their loops and components."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree
from skimage.draw import line

from midrib.evaluation.retrieval.disc_context import DiscContext, disc_context
from midrib.evaluation.retrieval.sampling import spread_evenly
from midrib.formats.gt.graph import TargetTruth
from midrib.skeleton.arrays import Floats, Ints, Mask, Singles

PATH_SAMPLES = 30
CONTEXT_POINTS = 100
MAX_ENDS = 24  # matching takes time with the fourth power of this
_RINGS = np.geomspace(1 / 8, 2, 5)  # in mean distances between the points
_SECTORS = 12
_TANGENT_REACH = 3.5  # pixels


@dataclass(frozen=True)
class SkeletonDescriptor:
    ends: Floats  # (x, y) in contour order
    radii: Singles  # [sample, start * len(ends) + end], over the shape's mean radius
    lengths: Singles  # [start * len(ends) + end], over the contour's length
    sines: Singles  # [end, end, end, of the triangle's largest or second largest angle]
    histograms: Singles  # [bin, point]
    tangents: Singles  # [cosine or sine of twice the angle, point]
    graph: "_PixelGraph"

    @cached_property
    def discs(self) -> DiscContext:
        """It is computed on demand, since it is slow and only one matcher needs it."""
        return disc_context(self.graph.points, self.graph.radii, self.graph.links)


@dataclass(frozen=True)
class _PixelGraph:
    """The skeleton's pixels, with straight bridges that join its components."""

    points: Ints
    radii: Floats
    links: coo_array

    @classmethod
    def of(cls, points: Ints, radii: Floats) -> "_PixelGraph":
        pairs = KDTree(points).query_pairs(1.5, output_type="ndarray").T
        steps = np.hypot(*(points[pairs[0]] - points[pairs[1]]).T)
        return cls(points, radii, coo_array((steps, tuple(pairs)), (len(points),) * 2))


def describe(target: TargetTruth) -> SkeletonDescriptor:
    points, first = np.unique(
        np.concatenate([points for points, _ in target.branches]), axis=0, return_index=True
    )
    radii = np.concatenate([radii for _, radii in target.branches])[first]
    unbridged = _PixelGraph.of(points, radii)
    graph = _bridged(unbridged)
    filled = np.pad(target.shape, 1).astype(np.uint8)
    depths = cv2.distanceTransform(filled, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    # OpenCV's last bit varies from run to run, and the squares are whole numbers.
    mean_radius = np.sqrt(np.rint(depths[filled > 0].astype(float) ** 2)).mean()
    filled[graph.points[:, 1] + 1, graph.points[:, 0] + 1] = 1
    contour = max(cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)

    ends = _spread_ends(graph, _candidate_ends(target, unbridged))
    positions = KDTree(contour[:, 0] - 1).query(graph.points[ends])[1]
    ends = ends[np.argsort(positions, kind="stable")]
    path_radii, lengths = _paths(graph, ends)
    return SkeletonDescriptor(
        graph.points[ends].astype(np.float64),
        np.ascontiguousarray(path_radii.T / mean_radius, np.float32),
        (lengths / len(contour)).astype(np.float32),
        _sines(graph.points[ends]),
        *_context(points),
        graph,
    )


def _bridged(graph: _PixelGraph) -> _PixelGraph:
    """Joins each component to the nearest larger one, by a straight line of radius 0."""
    count, labels = connected_components(graph.links, directed=False)
    if count == 1:
        return graph
    parts = [
        graph.points[labels == label] for label in np.argsort(-np.bincount(labels), stable=True)
    ]
    joined, bridges = parts[0], []
    for part in parts[1:]:
        gaps, nearest = KDTree(part).query(joined)
        start = gaps.argmin()
        bridges.append(np.column_stack(line(*joined[start], *part[nearest[start]]))[1:-1])
        joined = np.concatenate([joined, part])
    points = np.concatenate([graph.points, *bridges]).astype(np.int32)
    return _PixelGraph.of(points, np.pad(graph.radii, (0, len(points) - len(graph.radii))))


def _candidate_ends(target: TargetTruth, graph: _PixelGraph) -> list[int]:
    """Returns the endpoints, and the middle of each branch on a loop, so that loops count too."""
    points = list(target.endpoints)
    branches = [points for points, _ in target.branches if len(points)]
    for branch, is_on_loop in zip(branches, _are_on_loops(branches), strict=True):
        if is_on_loop or len(branch) == 1:
            points.append(tuple(branch[len(branch) // 2]))
    found = KDTree(graph.points).query(np.reshape(points, (-1, 2)))[1]
    return sorted(set(found.tolist()))


def _are_on_loops(branches: list[Ints]) -> Mask:
    """Finds the branches that are left after repeatedly removing those with a free end."""
    ends = np.concatenate([branch[[0, -1]] for branch in branches])
    _, nodes = np.unique(ends, axis=0, return_inverse=True)
    nodes, is_left = nodes.reshape(-1, 2), np.ones(len(branches), np.bool_)
    while True:
        degrees = np.bincount(nodes[is_left].ravel(), minlength=nodes.max() + 1)
        is_free = is_left & (degrees[nodes] == 1).any(axis=1)
        if not is_free.any():
            return is_left
        is_left &= ~is_free


def _spread_ends(graph: _PixelGraph, candidates: list[int]) -> Ints:
    """Chooses from 2 to `MAX_ENDS` ends, which are as far apart along the skeleton as possible."""
    if 2 <= len(candidates) <= MAX_ENDS:
        return np.array(candidates, np.int32)
    pool = np.array(candidates if len(candidates) > 1 else range(len(graph.points)))
    chosen = [candidates[0] if len(candidates) == 1 else int(graph.radii.argmax())]
    for _ in range(MAX_ENDS if len(candidates) > 1 else 1):
        distances = dijkstra(graph.links, directed=False, indices=chosen, min_only=True)
        chosen.append(pool[distances[pool].argmax()])
    return np.array(chosen[-MAX_ENDS:], np.int32)


def _paths(graph: _PixelGraph, ends: Ints) -> tuple[Floats, Floats]:
    """Returns the radii along the shortest path between each two ends, and that path's length."""
    distances, predecessors = dijkstra(
        graph.links, directed=False, indices=ends, return_predecessors=True
    )
    radii = np.zeros((len(ends), len(ends), PATH_SAMPLES))
    lengths = np.zeros(radii.shape[:2])
    for start in range(len(ends)):
        previous = predecessors[start].tolist()
        for end in range(start):
            path = [int(ends[end])]
            while previous[path[-1]] >= 0:
                path.append(previous[path[-1]])
            along = distances[start, path[::-1]]
            samples = np.linspace(0, along[-1], PATH_SAMPLES)
            radii[start, end] = np.interp(samples, along, graph.radii[path[::-1]])
            radii[end, start] = radii[start, end, ::-1]
            lengths[start, end] = lengths[end, start] = len(path)
    return radii.reshape(-1, PATH_SAMPLES), lengths.ravel()


def _sines(ends: Ints) -> Singles:
    corners = ends[:, 0] + 1j * ends[:, 1]
    a, b, c = np.meshgrid(corners, corners, corners, indexing="ij")
    # A sine is the side opposite over the circumscribed circle's diameter.
    sides = np.sort(np.abs([a - b, b - c, c - a]), axis=0)
    twice_the_area = np.abs(((b - a) * (c - a).conj()).imag)
    sines = sides[:0:-1] * twice_the_area / np.maximum(sides.prod(axis=0), 1)
    return np.ascontiguousarray(np.moveaxis(sines, 0, -1), np.float32)


def _context(points: Ints) -> tuple[Singles, Singles]:
    """Returns for evenly spread points a log-polar histogram of the others, and the tangent."""
    pixels = points[:, 0] + 1j * points[:, 1]
    spread = pixels[spread_evenly(pixels, CONTEXT_POINTS)]
    offsets = spread[None] - spread[:, None]
    distances = np.abs(offsets)
    mean = distances.sum() / (CONTEXT_POINTS * (CONTEXT_POINTS - 1))
    rings = np.searchsorted(_RINGS * mean, distances)
    sectors = np.floor(np.angle(offsets) / (2 * np.pi) * _SECTORS).astype(int) % _SECTORS
    point, other = np.nonzero((distances > 0) & (rings < len(_RINGS)))
    histograms = np.zeros((len(_RINGS) * _SECTORS, CONTEXT_POINTS), np.float32)
    np.add.at(histograms, ((rings * _SECTORS + sectors)[point, other], point), 1)

    # Squaring an offset doubles its angle, so that a tangent's two directions add up.
    around = pixels[None] - spread[:, None]
    doubled = np.angle((around**2 * (np.abs(around) < _TANGENT_REACH)).sum(axis=1))
    tangents = np.array([np.cos(doubled), np.sin(doubled)], np.float32)
    return histograms / np.maximum(histograms.sum(axis=0), 1), tangents
