"""The part `mat`: SkeView's published `.mat` format."""

import io

import numpy as np
from numpy.typing import NDArray
from scipy.io import savemat
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from midrib.formats.gt.folder import FolderItem
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.parts.interface import FolderWriter, PartInput
from midrib.limits import MAX_PATH_ENDPOINTS
from midrib.skeleton.arrays import Floats, Mask

# This replaces MATLAB's header, which holds the time of writing.
_HEADER = b"MATLAB 5.0 MAT-file, written by Midrib".ljust(116)


def write_mat(item: PartInput) -> dict[str, bytes]:
    """Write a file for each target. The files are numbered if there are several."""
    files = {}
    for position, target in enumerate(item.targets):
        suffix = f".{position}" if len(item.targets) > 1 else ""
        files[f"mat/{{}}{suffix}.mat"] = encode_mat(target)
    return files


class MatPathNotes(FolderWriter):
    """Lists in the manifest the targets with too many endpoints for their file to hold paths."""

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        for position, measures in enumerate(item.measures):
            if measures["endpoints"] > MAX_PATH_ENDPOINTS:
                self.manifest.mat_without_paths.append({"name": item.name, "target": position})
        return {}


def encode_mat(target: TargetTruth) -> bytes:
    skeleton = target.skeleton
    # Sorting (x, y) sorts by column; MATLAB has (row, column), from 1.
    endpoints = np.array(sorted(target.endpoints), np.float64).reshape(-1, 2)[:, ::-1] + 1
    with_paths = endpoints if len(endpoints) <= MAX_PATH_ENDPOINTS else endpoints[:0]
    ends_and_paths = _row_cell(endpoints, _all_paths(skeleton, with_paths))
    cell = _row_cell(~target.shape, ends_and_paths, skeleton.astype(np.float64))
    buffer = io.BytesIO()
    savemat(buffer, {"mysaving_mat": cell}, do_compression=True)
    return _HEADER + buffer.getvalue()[len(_HEADER) :]


def _row_cell(*values: object) -> NDArray[np.object_]:
    cell = np.empty((1, len(values)), object)
    for column, value in enumerate(values):
        cell[0, column] = value
    return cell


def _all_paths(skeleton: Mask, endpoints: Floats) -> NDArray[np.object_]:
    """A row of start, end and shortest path for each ordered pair of endpoints."""
    cell = np.empty((len(endpoints) * max(len(endpoints) - 1, 0), 3), object)
    if not len(cell):
        return cell
    width = skeleton.shape[1] + 2
    pixels = np.flatnonzero(np.pad(skeleton, 1))
    positions = np.column_stack(np.divmod(pixels, width)).astype(np.float64)
    nodes = np.searchsorted(pixels, endpoints @ [width, 1]).tolist()

    steps = np.array([1, width - 1, width, width + 1])
    found = np.searchsorted(pixels, pixels[:, None] + steps).clip(max=len(pixels) - 1)
    first, direction = np.nonzero(pixels[found] == pixels[:, None] + steps)
    lengths = np.sqrt([1, 2, 1, 2])[direction]
    graph = csr_array((lengths, (first, found[first, direction])), shape=(len(pixels),) * 2)

    row = 0
    for at, start in enumerate(nodes):
        predecessors = dijkstra(graph, directed=False, indices=start, return_predecessors=True)[
            1
        ].tolist()
        for end in nodes[:at] + nodes[at + 1 :]:  # two ends of a tracing may share a pixel
            path = [end] if predecessors[end] >= 0 or end == start else []
            while path and path[-1] != start:
                path.append(predecessors[path[-1]])
            cell[row] = _row_cell(positions[[start]], positions[[end]], positions[path[::-1]])
            row += 1
    return cell
