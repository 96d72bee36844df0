"""Reads skeleton GT from MATLAB files, in the layouts of SkeView and of the public benchmarks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from midrib.errors import InputError
from midrib.formats.importing.pixels.array_files import Arrays, choose_array
from midrib.skeleton.arrays import Mask

SKELETONS = ("sym", "symmetry", "gt", "skeleton")


def skeleton_gt(arrays: Arrays) -> tuple[Mask | None, Mask] | None:
    """Returns the shape, if the file holds one, and the skeleton.

    Returns None for other layouts.
    """
    if any(name.startswith("mysaving_mat") for name in arrays):
        if "mysaving_mat{3}" not in arrays:
            raise InputError("Its mysaving_mat is not a cell of three.")
        shape, skeleton = _masks(arrays.get("mysaving_mat{1}"), arrays["mysaving_mat{3}"])
        # Published files differ on which value is the object, so the skeleton decides.
        return shape if 2 * shape[skeleton].sum() > skeleton.sum() else ~shape, skeleton
    if (name := next((name for name in SKELETONS if name in arrays), None)) is None:
        return None
    if "segmentation" in arrays:
        shape, skeleton = _masks(arrays["segmentation"], arrays[name])
        return shape, skeleton
    if "edge" in arrays:
        edge, skeleton = _masks(arrays["edge"], arrays[name])
        return _enclosed(edge, skeleton), skeleton
    return None, _masks(arrays[name])[0]


def maps_in(arrays: Arrays, variable: str = "") -> list[NDArray[np.float64]]:
    """Returns a skeleton or soft map, or several from a cell such as BSDS500's `groundTruth`."""
    if variable:
        maps = [array for name, array in arrays.items() if name.endswith(f".{variable}")]
        maps = maps or [choose_array(arrays, variable)]
    elif "mysaving_mat{3}" in arrays:
        maps = [arrays["mysaving_mat{3}"]]
    else:
        cells: dict[str, list[NDArray[Any]]] = {}
        for name, array in arrays.items():
            if "." not in name or name.endswith(".Boundaries"):
                cells.setdefault(name.partition(".")[0].partition("{")[0], []).append(array)
        known = [name for name in (*SKELETONS, "groundTruth") if name in cells]
        is_clear = known or len(cells) == 1
        maps = cells[next(iter(known or cells))] if is_clear else [choose_array(arrays, "")]
    maps = [
        array[..., 0] if array.ndim == 3 and (array == array[..., :1]).all() else array
        for array in maps
    ]
    maps = [np.squeeze(array) if array.ndim > 2 else array for array in maps]
    if maps[0].ndim > 2:
        size = " x ".join(map(str, maps[0].shape))
        raise InputError(f"Its array is {size}. Save only the skeleton's own plane.")
    _masks(*maps)  # This raises an error if they are unusable.
    return [np.ascontiguousarray(array, np.float64) for array in maps]


def _masks(*arrays: Any) -> list[Mask]:
    if not all(
        isinstance(a, np.ndarray) and a.ndim == 2 and a.dtype.kind in "biuf" for a in arrays
    ):
        raise InputError("Its shape and skeleton must be full 2-D arrays of numbers.")
    if not all(array.size for array in arrays):
        raise InputError("Its shape or its skeleton is an empty array.")
    if len({array.shape for array in arrays}) > 1:
        raise InputError("Its shape and its skeleton differ in size.")
    return [np.ascontiguousarray(array > 0) for array in arrays]


def _enclosed(edge: Mask, skeleton: Mask) -> Mask | None:
    """Returns the outlined regions that the skeleton runs in, or None if the outline is open."""
    regions, count = ndimage.label(~edge)
    shares = np.bincount(regions[skeleton], minlength=count + 1)[1:] / max(skeleton.sum(), 1)
    is_small = np.bincount(regions.ravel())[1:] < 0.005 * regions.size
    # A tip that pokes through the outline must not make the background an object.
    has_skeleton = shares > np.where(is_small, 0, 0.05)
    if has_skeleton.all() or not has_skeleton.any():
        return None
    inside = np.append(False, has_skeleton)[regions]
    shape: Mask = ndimage.binary_propagation(inside, np.ones((3, 3)), inside | edge)
    return shape
