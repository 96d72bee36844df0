"""Checks the size of every array in a MATLAB 5 file, at any depth, before any is decoded.

scipy's `whosmat` lists only the top level, and `loadmat` allocates whatever a cell claims. This
follows the layout in MathWorks' "MAT-File Format", and skips the values.
"""

import math
import struct
import zlib
from collections.abc import Sequence

from midrib.errors import InputError
from midrib.limits import check_array_size, check_picture_size

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15  # types of element
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17  # classes
_VALUE_BYTES = {_CHAR: 4, 6: 8, 7: 4, 8: 1, 9: 1, 10: 2, 11: 2, 12: 4, 13: 4, 14: 8, 15: 8}
_IS_COMPLEX, _IS_LOGICAL = 0x800, 0x200
_MEMBER_BYTES = 1024  # each member of a cell or struct counts as this, to limit their number
_MAX_DEPTH = 100
_CHUNK = 2**16


def check_plane_size(shape: Sequence[int]) -> None:
    """An array's two longest sides are a picture's. Any others are its pages or channels."""
    sides = sorted(side for side in shape if side != 1)
    if len(sides) > 1 and sides[0]:
        check_picture_size(sides[-1], sides[-2])


def check_matlab_sizes(data: bytes) -> None:
    """Raises InputError for a file that is too large, and other errors for a damaged one."""
    counter = _SizeCounter("<" if data[126:128] == b"IM" else ">")
    start = _HEADER_BYTES
    while start < len(data):
        kind, size = struct.unpack_from(f"{counter.order}II", data, start)
        if kind == _COMPRESSED:
            counter.matrix(
                _Stream(memoryview(data)[start + 8 : start + 8 + size], is_compressed=True)
            )
        else:
            counter.matrix(_Stream(memoryview(data)[start:], is_compressed=False))
        start += 8 + size


class _Stream:
    """Reads with one chunk in memory at a time. What is skipped at the end is never inflated."""

    def __init__(self, source: memoryview, *, is_compressed: bool) -> None:
        self._source, self._inflater = source, zlib.decompressobj() if is_compressed else None
        self._chunk, self._position = b"", 0

    def skip(self, count: int) -> None:
        self._position += count

    def read(self, count: int) -> bytes:
        while self._position + count > len(self._chunk):
            passed = min(self._position, len(self._chunk))
            self._chunk = self._chunk[passed:] + self._next_chunk()
            self._position -= passed
        self._position += count
        return self._chunk[self._position - count : self._position]

    def _next_chunk(self) -> bytes:
        if self._inflater and (rest := self._inflater.unconsumed_tail):
            return self._inflater.decompress(rest, 16 * _CHUNK)
        chunk, self._source = self._source[:_CHUNK], self._source[_CHUNK:]
        data = self._inflater.decompress(chunk, 16 * _CHUNK) if self._inflater else bytes(chunk)
        if not (chunk or data):
            raise EOFError
        return data


class _SizeCounter:
    def __init__(self, order: str) -> None:
        self.order, self._total = order, 0

    def matrix(self, stream: _Stream, depth: int = 0) -> None:
        if depth > _MAX_DEPTH:
            raise InputError(f"Its cells and structs are nested more than {_MAX_DEPTH} deep.")
        kind, size = struct.unpack(f"{self.order}II", stream.read(8))
        if kind != _MATRIX:
            raise ValueError(f"An element of type {kind} stands for an array.")
        if size or not depth:  # else it is an empty member
            members = self._array(stream)
            self._count(members * _MEMBER_BYTES)
            for _ in range(members):
                self.matrix(stream, depth + 1)

    def _array(self, stream: _Stream) -> int:
        """Read an array up to its members, and return how many members it has."""
        (flags,) = struct.unpack(f"{self.order}8xI4x", stream.read(16))
        kind, parts = flags & 0xFF, 2 if flags & _IS_COMPLEX else 1
        if kind == _OPAQUE:  # three names, and then its content
            self._count(self._skip(stream, 3))
            return 1
        shape = self._integers(stream)
        length = math.prod(shape)
        self._count(self._skip(stream, 2 if kind == _OBJECT else 1))  # its name, and its class's
        if kind == _CELL:
            return length
        if kind == _FUNCTION:
            return 1
        if kind in (_STRUCT, _OBJECT):
            (name_bytes,) = self._integers(stream)
            fields = self._skip(stream, 1) // name_bytes
            self._count(8 * length + fields * (_MEMBER_BYTES + name_bytes))
            return length * fields
        check_plane_size(shape)
        value_bytes = 1 if flags & _IS_LOGICAL else _VALUE_BYTES.get(kind, 8)
        self._count(decoded := length * value_bytes * parts)  # a sparse one is made dense
        # The stored size is at most the decoded size, unless the file's tags are false.
        for _ in range(parts + 2 * (kind == _SPARSE)):
            self._count(max(self._skip(stream, 1) - decoded, 0))
        return 0

    def _tag(self, stream: _Stream) -> tuple[int, int]:
        """Return the size of an element's data, without and with its padding."""
        (first,) = struct.unpack(f"{self.order}I", stream.read(4))
        if first >> 16:  # up to four bytes lie within the tag
            return first >> 16, 4
        (size,) = struct.unpack(f"{self.order}I", stream.read(4))
        return size, size + -size % 8

    def _skip(self, stream: _Stream, elements: int) -> int:
        total = 0
        for _ in range(elements):
            size, padded = self._tag(stream)
            check_array_size(total := total + size)
            stream.skip(padded)
        return total

    def _integers(self, stream: _Stream) -> tuple[int, ...]:
        size, padded = self._tag(stream)
        if size > _CHUNK:
            raise ValueError("An array has too many dimensions.")
        return struct.unpack_from(f"{self.order}{size // 4}I", stream.read(padded))

    def _count(self, size: int) -> None:
        self._total += size
        check_array_size(self._total)
