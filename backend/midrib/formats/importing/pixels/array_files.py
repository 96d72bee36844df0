"""Reads the named arrays in a `.mat`, `.npy` or `.npz` file. Nothing is ever unpickled."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version

from midrib.errors import AmbiguityError, InputError
from midrib.formats.files.matlab_sizes import check_matlab_sizes, check_plane_size
from midrib.formats.importing.samples import as_list
from midrib.limits import check_array_size, check_picture_size

# A struct's field is `name.field`, and a cell's element `name{1}`, as in MATLAB.
Arrays = dict[str, NDArray[Any]]

_MAX_NESTING = 4
# Version 4 has no signature. It starts with a small type code, two sizes, a flag and the length of
# a name.
_VERSION_4 = re.compile(rb"[\0-4]\0{3}.{8}[\0\1]\0{3}[\2-@]\0{3}", re.DOTALL)


def is_matlab(data: bytes) -> bool:
    return data.startswith(b"MATLAB") or bool(_VERSION_4.match(data))


def holds_arrays(data: bytes) -> bool:
    return is_matlab(data) or data.startswith((b"\x93NUMPY", b"PK\x03\x04"))


def read_arrays(data: bytes) -> Arrays:
    """Returns the arrays that hold numbers."""
    with _explaining_damage("a MATLAB file" if is_matlab(data) else "a NumPy file"):
        if data.startswith(b"MATLAB 7.3"):
            found = dict(_from_hdf5(data))
        else:
            found = dict(_from_matlab(data) if is_matlab(data) else _from_numpy(data))
    return {name: array for name, array in found.items() if array.dtype.kind in "biuf"}


def choose_array(arrays: Arrays, variable: str) -> NDArray[Any]:
    """Returns the only array that can be a picture, or the one that `variable` names.

    `variable` is its full name or its last field.
    """
    names = [name for name, array in arrays.items() if sum(n > 1 for n in array.shape) >= 2]
    if not names:
        raise InputError("It holds no 2-D array of numbers.")
    wanted = (
        [n for n in names if variable in (n, n.rpartition(".")[2]) or n == ""]
        if variable
        else names
    )
    if variable in wanted or len(wanted) == 1:
        return arrays[variable if variable in wanted else wanted[0]]
    cause = "It holds several arrays." if wanted else f"It has no array {variable!r}."
    raise AmbiguityError(
        f"{cause} Give --variable {as_list(wanted or names, 'or')}.",
        *({"variable": name} for name in (wanted or names)[:6]),
    )


def _from_numpy(data: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    if not data.startswith(b"PK"):
        yield "", _read_npy(io.BytesIO(data))
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_array_size(sum(member.file_size for member in archive.infolist()))
    if {"format.npy", "shape.npy", "data.npy"} <= set(archive.namelist()):
        yield "", _dense(sparse.load_npz(io.BytesIO(data)))
        return
    for name in archive.namelist():
        yield name.removesuffix(".npy"), _read_npy(archive.open(name))


def _read_npy(file: IO[bytes]) -> NDArray[Any]:
    npy = np.lib.format
    is_first = npy.read_magic(file) == (1, 0)
    shape, _, kind = (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(file)
    if kind.hasobject:
        raise InputError(
            "It holds pickled Python objects, which could run code, so it is not opened. "
            "Save the array itself."
        )
    check_array_size(math.prod(shape) * kind.itemsize)
    check_plane_size(shape)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _from_matlab(data: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    if matfile_version(io.BytesIO(data))[0]:
        check_matlab_sizes(data)
    else:  # version 4 has neither cells nor compression
        check_array_size(8 * sum(math.prod(size) for _, size, _ in whosmat(io.BytesIO(data))))

    def arrays_under(name: str, value: Any, depth: int) -> Iterator[tuple[str, NDArray[Any]]]:
        if sparse.issparse(value):
            yield name, _dense(value)
        elif not isinstance(value, np.ndarray) or depth > _MAX_NESTING:
            return
        elif value.dtype.names:
            for index, record in enumerate(value.ravel("F"), 1):
                record_name = f"{name}({index})" if value.size > 1 else name
                for field in value.dtype.names:
                    yield from arrays_under(f"{record_name}.{field}", record[field], depth + 1)
        elif value.dtype == object:
            for index, element in enumerate(value.ravel("F"), 1):
                yield from arrays_under(f"{name}{{{index}}}", element, depth + 1)
        else:
            yield name, value

    for name, value in loadmat(io.BytesIO(data), mat_dtype=True).items():
        if not name.startswith("__"):
            yield from arrays_under(name, value, 0)


def _from_hdf5(data: bytes) -> Iterator[tuple[str, NDArray[Any]]]:
    try:
        import h5py
    except ModuleNotFoundError as error:
        raise InputError(
            "It is in MATLAB's v7.3 format. Install h5py, or save with -v7."
        ) from error
    size = 0

    def count(more: int) -> None:
        nonlocal size
        check_array_size(size := size + more)

    def read(node: Any) -> NDArray[Any]:
        if node.external or node.is_virtual:  # it would be read from other files of this machine
            raise InputError("It points to data outside itself.")
        count(max(node.nbytes, 2**14))  # so that small ones are bounded too
        check_plane_size(node.shape)
        return np.asarray(node[()])

    def members(group: Any) -> dict[str, Any]:
        keys = (key for key in group if isinstance(group.get(key, getlink=True), h5py.HardLink))
        return {key: group[key] for key in keys if not key.startswith("#")}

    def arrays_under(name: str, node: Any, depth: int) -> Iterator[tuple[str, NDArray[Any]]]:
        if depth > _MAX_NESTING or node.attrs.get("MATLAB_class") == b"char":
            return
        if "MATLAB_sparse" in node.attrs:
            parts = {key: read(member) for key, member in members(node).items()}
            shape = int(node.attrs["MATLAB_sparse"]), len(parts["jc"]) - 1
            check_plane_size(shape)
            count(8 * math.prod(shape))  # once it is dense
            columns: tuple[Any, ...] = parts.get("data", []), parts.get("ir", []), parts["jc"]
            yield name, _dense(sparse.csc_array(columns, shape))
        elif isinstance(node, h5py.Group):
            for key, member in members(node).items():
                yield from arrays_under(f"{name}.{key}".lstrip("."), member, depth + 1)
        elif h5py.check_ref_dtype(node.dtype):
            check_array_size(node.size * 2**10)  # each becomes a Python object
            for index, reference in enumerate(read(node).flat, 1):
                if not name.startswith("mysaving_mat{"):  # its thousands of paths are of no use
                    yield from arrays_under(f"{name}{{{index}}}", node.file[reference], depth + 1)
        else:
            yield name, read(node).T

    with h5py.File(io.BytesIO(data)) as file:
        yield from arrays_under("", file, -1)


def _dense(matrix: Any) -> NDArray[Any]:
    check_picture_size(*matrix.shape[::-1])
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)  # or a wrong index would be written to
    return np.asarray(matrix.toarray())


@contextmanager
def _explaining_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the libraries raise many kinds for damaged data
        raise InputError(f"It is not {kind}, or it is damaged.") from error
