"""Shapes to measure on."""

from pathlib import Path

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from benchmarks.support.thin_sets import SETS, read_set
from midrib.formats.files.file_listing import FileListing
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from midrib.formats.importing.pixels.masks import read_shape
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.shapes.cleaning import clean_shape


def read_folder(folder: Path) -> list[Mask]:
    """With holes filled."""
    paths = sorted(folder.rglob("*.png"))
    return [clean_shape(read_shape(path.read_bytes()), "fill").shape for path in paths]


def read_objects(folder: Path) -> list[Mask]:
    """The targets of annotated photographs, as an import would clean them."""
    files = FileListing().add_path(folder)
    return [
        clean_shape(target.shape, item.loaded.default_holes).shape
        for item in ImportPipeline(files, ImportOptions(source="image_and_shape")).read()
        for target in item.decoded.targets
    ]


def read_networks(folder: Path) -> dict[str, list[Mask]]:
    """Vessels, roots and cracks as they were drawn, holes and all."""
    sets = {name: [each.mask for each in read_set(folder, name)] for name in SETS}
    return {name: shapes for name, shapes in sets.items() if shapes}


def root(size: int = 4000, tips: int = 2000) -> tuple[Mask, Floats]:
    """A root system that hangs from the top edge and thins towards its tips; and those tips."""
    rng, side = np.random.default_rng(0), round(np.sqrt(3.4 * tips))
    spacing = size / (side + 1)
    nodes = (np.indices((side, side)).reshape(2, -1).T + 1.0) * spacing
    nodes += rng.uniform(-0.18, 0.18, nodes.shape) * spacing
    # Only near neighbours are joined, so that no two branches cross.
    first, second = KDTree(nodes).query_pairs(1.3 * spacing, output_type="ndarray").T
    graph = coo_array((rng.uniform(1, 4, len(first)), (first, second)), (len(nodes),) * 2)
    crown = side // 2 * side
    depths, parents = dijkstra(graph, directed=False, indices=crown, return_predecessors=True)

    children = np.bincount(parents[parents >= 0], minlength=len(nodes))
    deepest_first = [node for node in np.argsort(-depths) if parents[node] >= 0]
    while np.count_nonzero(children[deepest_first] == 0) > tips:
        children[parents[deepest_first.pop(0)]] -= 1

    grid, carried, ends = np.zeros((size, size), np.uint8), (children == 0).astype(float), []
    for node in deepest_first:
        carried[parents[node]] += carried[node]
        radius = round(2 * carried[node] ** 0.25)
        start, end = nodes[[parents[node], node]].round().astype(int)
        cv2.line(grid, start.tolist(), end.tolist(), 1, 2 * radius)
        if not children[node]:
            ends.append(end + radius * (end - start) / np.hypot(*(end - start)))
    return grid.astype(np.bool_), np.array(ends)


def dense_network(size: int = 5000) -> Mask:
    """Winding strokes 3 to 9 px wide that cross into loops, as densely at every size."""
    rng, grid = np.random.default_rng(0), np.zeros((size, size), np.uint8)
    for _ in range(size**2 // 20_000):
        headings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, 0.12, 30))
        steps = 20 * np.column_stack([np.cos(headings), np.sin(headings)])
        points = (rng.uniform(0, size, 2) + np.cumsum(steps, axis=0)).round().astype(np.int32)
        # OpenCV draws an even thickness one pixel wider.
        cv2.polylines(grid, [points], False, 1, 2 * int(rng.integers(1, 5)))
    return grid.astype(np.bool_)
