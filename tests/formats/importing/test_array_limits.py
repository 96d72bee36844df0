"""A small file that claims huge arrays is refused from its headers."""

import io
import struct
import tracemalloc
import zlib

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from midrib.errors import InputError
from midrib.formats.importing.pixels.array_files import read_arrays

CELL, STRUCT, CHAR, DOUBLE, SINGLE, UINT8 = 1, 2, 4, 6, 7, 9
HUGE = (17_000, 17_000)


def element(kind, data):
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def array(kind, shape, *content):
    sides = struct.pack(f"<{len(shape)}i", *shape)
    head = element(6, struct.pack("<II", kind, 0)) + element(5, sides) + element(1, b"a")
    return element(14, head + b"".join(content))


def claiming(kind, shape):
    """Its values are left out, so only a reader that trusts its header asks for the memory."""
    return array(kind, shape, struct.pack("<II", 2, shape[0] * shape[1]))


def in_cell(*members):
    return array(CELL, (1, len(members)), *members)


def in_struct(member):
    return array(STRUCT, (1, 1), element(5, struct.pack("<i", 2)), element(1, b"f\0"), member)


def mat(variable, is_compressed):
    packed = zlib.compress(variable)
    body = struct.pack("<II", 15, len(packed)) + packed if is_compressed else variable
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + body


def nested(depth):
    variable = array(UINT8, (1, 1), element(2, b"\1"))
    for _ in range(depth):
        variable = in_cell(variable)
    return variable


def v73(shape):
    buffer = io.BytesIO()
    with h5py.File(buffer, "w", userblock_size=512) as file:
        member = file.create_dataset("#refs#/a", shape, "u1", chunks=True, compression="gzip")
        file.create_dataset("cell", data=[[member.ref]], dtype=h5py.ref_dtype)
    return b"MATLAB 7.3" + buffer.getvalue()[10:]


def saved_mat(variables, **options):
    savemat(buffer := io.BytesIO(), variables, **options)
    return buffer.getvalue()


def cell_of(*members):
    cell = np.empty(len(members), object)
    for place, member in enumerate(members):
        cell[place] = member
    return cell


VARIABLES = {
    "at the top": (claiming(UINT8, HUGE), "64 megapixels"),
    "in a cell": (in_cell(nested(1), claiming(SINGLE, HUGE)), "64 megapixels"),
    "in a struct in a cell": (in_cell(in_struct(claiming(DOUBLE, HUGE))), "64 megapixels"),
    "a stack in a cell": (in_cell(claiming(DOUBLE, (4000, 4000, 50))), "2 GB"),
    "a cell of many": (in_cell(array(CELL, HUGE)), "2 GB"),
    "text": (in_cell(claiming(CHAR, (1, 2**30))), "2 GB"),
    "more values than its size": (array(UINT8, (2, 2), struct.pack("<II", 2, 2**32 - 8)), "2 GB"),
    "deep": (nested(150), "nested"),
}
FILES = {
    f"{name}, {form}": (mat(variable, form == "compressed"), words)
    for name, (variable, words) in VARIABLES.items()
    for form in ("compressed", "plain")
} | {
    "v7.3": (v73(HUGE), "64 megapixels"),
    "sparse": (saved_mat({"a": cell_of(*[sparse.csc_array((7000, 7000))] * 6)}), "2 GB"),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_before_it_is_decoded(name):
    data, words = FILES[name]
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=words):
            read_arrays(data)
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("is_compressed", [False, True])
def test_every_kind_of_variable_is_still_read(is_compressed):
    large, eye = np.random.default_rng(0).random((600, 500)), np.eye(3, dtype=bool)
    members = large, np.zeros((2000, 2000)), "text", np.empty(0), sparse.csc_array(eye), {}
    variables = {"c": cell_of(*members, {"mask": eye, "n": 1}), "last": eye}
    arrays = read_arrays(saved_mat(variables, do_compression=is_compressed))
    assert np.array_equal(arrays["c{1}"], large)
    assert all(np.array_equal(arrays[name], eye) for name in ("c{5}", "c{7}.mask", "last"))
