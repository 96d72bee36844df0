"""Skeleton GT in MATLAB files: SkeView's layout, and those of the public benchmarks."""

import io
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.io import loadmat, whosmat

from midrib.errors import InputError
from midrib.limits import MAX_PIXELS
from midrib.skeleton.arrays import Mask

_SKELETONS = ("sym", "symmetry", "gt", "skeleton")
_VARIABLES = ("mysaving_mat", *_SKELETONS, "segmentation", "edge")


def read_mat(data: bytes) -> tuple[Mask | None, Mask]:
    """The shape, if the file holds one, and the skeleton."""
    variables = _load(data)
    if (cell := variables.get("mysaving_mat")) is not None:
        if cell.dtype != object or cell.size != 3:
            raise InputError("Its mysaving_mat is not a cell of three.")
        shape, skeleton = _masks(cell.flat[0], cell.flat[2])
        # Published files differ on which value is the object, so the skeleton decides.
        return shape if 2 * shape[skeleton].sum() > skeleton.sum() else ~shape, skeleton
    name = next((name for name in _SKELETONS if name in variables), None)
    if name is None:
        raise InputError(f"It has none of the variables mysaving_mat, {', '.join(_SKELETONS)}.")
    if "segmentation" in variables:
        shape, skeleton = _masks(variables["segmentation"], variables[name])
        return shape, skeleton
    if "edge" in variables:
        edge, skeleton = _masks(variables["edge"], variables[name])
        return _enclosed(edge, skeleton), skeleton
    return None, _masks(variables[name])[0]


def read_maps(data: bytes) -> list[NDArray[np.float64]]:
    """A skeleton or a soft map; or several, from BSDS500's `groundTruth` or any other cell."""
    variables = {name: value for name, value in _load(data, None).items() if name[:2] != "__"}
    if "mysaving_mat" in variables:
        return [read_mat(data)[1].astype(np.float64)]
    names = [name for name in (*_SKELETONS, "groundTruth") if name in variables] or list(variables)
    if not names or (names[0] not in (*_SKELETONS, "groundTruth") and len(names) > 1):
        raise InputError(f"It needs one variable, or one of {', '.join(_SKELETONS)}.")
    value = variables[names[0]]
    maps = list(value.flat) if isinstance(value, np.ndarray) and value.dtype == object else [value]
    maps = [_boundaries_of(own) for own in maps]
    _masks(*maps or [None])  # says what is wrong with them
    return [np.ascontiguousarray(own, np.float64) for own in maps]


def _boundaries_of(value: Any) -> Any:
    is_record = isinstance(value, np.ndarray) and "Boundaries" in (value.dtype.names or ())
    return value["Boundaries"].flat[0] if is_record and value.size else value


def _load(data: bytes, names: tuple[str, ...] | None = _VARIABLES) -> dict[str, Any]:
    try:
        if any(math.prod(size) > MAX_PIXELS for _, size, _ in whosmat(io.BytesIO(data))):
            raise InputError(f"It has an array over the limit of {MAX_PIXELS // 10**6} megapixels.")
        return dict(loadmat(io.BytesIO(data), mat_dtype=True, variable_names=names))
    except InputError:
        raise
    except NotImplementedError as error:
        raise InputError("It is in MATLAB's v7.3 format. Save it with -v7.") from error
    except Exception as error:  # scipy raises many kinds for damaged data
        raise InputError("It is not a MATLAB file, or it is damaged.") from error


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
    """The regions that the skeleton runs in, with their outline. None if the outline is open."""
    regions, count = ndimage.label(~edge)
    shares = np.bincount(regions[skeleton], minlength=count + 1)[1:] / max(skeleton.sum(), 1)
    is_small = np.bincount(regions.ravel())[1:] < 0.005 * regions.size
    # A tip that pokes through the outline must not make the background an object.
    held = shares > np.where(is_small, 0, 0.05)
    if held.all() or not held.any():
        return None
    inside = np.append(False, held)[regions]
    shape: Mask = ndimage.binary_propagation(inside, np.ones((3, 3)), inside | edge)
    return shape
