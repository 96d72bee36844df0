"""Cuts a PNG or JPEG down to its pixels and its colour profile, without decoding it.

Only the parts that a decoder needs are copied, so metadata of an unknown kind goes too. Pillow
cannot do this, since it would compress a JPEG again. The orientation tag goes with the rest, so
the picture must be upright already, as `pictures.for_browsers` makes it.
"""

import re
import zlib
from collections.abc import Iterator
from typing import Literal, NamedTuple

from midrib.errors import InputError

MetadataKind = Literal["EXIF", "XMP", "IPTC", "comments", "further pictures", "other data"]

PNG_SIGNATURE, JPEG_SIGNATURE = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"

_PNG_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_PNG_COLOUR = (b"sRGB", b"gAMA", b"cHRM", b"cICP", b"mDCV", b"cLLI")
_PNG_HINTS = (b"pHYs", b"bKGD", b"sBIT", b"hIST")  # dropped, but not reported as metadata
_PNG_METADATA: dict[bytes, MetadataKind] = {
    b"eXIf": "EXIF",
    **dict.fromkeys((b"tEXt", b"zTXt", b"iTXt"), "comments"),
    b"fdAT": "further pictures",
}

# JPEG's markers, from table B.1 of ITU-T T.81.
_SOI, _EOI, _SOS, _APP0, _APP2, _APP14, _COM = 0xD8, 0xD9, 0xDA, 0xE0, 0xE2, 0xEE, 0xFE
_JPEG_PIXELS = frozenset(range(0xC0, 0xE0)) - {0xC8}  # frames, scans and their tables
# Within a scan, 0xFF may also be followed by a stuffed zero, a restart marker or more 0xFF.
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
_JPEG_METADATA: dict[bytes, MetadataKind] = {
    b"Exif": "EXIF",
    b"http://ns.adobe.com/": "XMP",
    b"Photoshop": "IPTC",
    b"JFXX": "further pictures",
    b"MPF": "further pictures",
}
_JFIF_SQUARE_PIXELS_NO_THUMBNAIL = b"\0\0\1\0\1\0\0"


class _Section(NamedTuple):
    kept: bytes | memoryview = b""
    dropped: MetadataKind | None = None


def without_metadata(picture: bytes) -> bytes:
    return b"".join(section.kept for section in _sections(picture))


def metadata_in(picture: bytes) -> set[MetadataKind]:
    return {section.dropped for section in _sections(picture) if section.dropped}


def _sections(picture: bytes) -> Iterator[_Section]:
    if picture.startswith(PNG_SIGNATURE):
        return _png_sections(picture)
    if picture.startswith(JPEG_SIGNATURE):
        return _jpeg_sections(picture)
    raise InputError("The picture is neither a PNG nor a JPEG.")


def _png_sections(data: bytes) -> Iterator[_Section]:
    yield _Section(PNG_SIGNATURE)
    view, start = memoryview(data), len(PNG_SIGNATURE)
    while start + 8 <= len(data) and (name := data[start + 4 : start + 8]) != b"IEND":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if name in _PNG_PIXELS or name in _PNG_COLOUR:
            yield _Section(view[start:end])
        elif name == b"iCCP":  # the profile's name is free text
            profile = data[start + 8 : end - 4].partition(b"\0")[2]
            yield _Section(_png_chunk(name, b"ICC Profile\0" + profile))
        elif data.startswith(b"iTXtXML:com.adobe.xmp", start + 4):
            yield _Section(dropped="XMP")
        elif name not in _PNG_HINTS:
            yield _Section(dropped=_PNG_METADATA.get(name, "other data"))
        start = end
    yield _Section(_png_chunk(b"IEND", b""), "other data" if len(data) > start + 12 else None)


def _png_chunk(name: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + name + body + zlib.crc32(name + body).to_bytes(4)


def _jpeg_sections(data: bytes) -> Iterator[_Section]:
    yield _Section(JPEG_SIGNATURE)
    view, position, is_in_scan = memoryview(data), len(JPEG_SIGNATURE), False
    while True:
        found = _MARKER.search(data, position)
        start = found.start() if found else len(data)
        if is_in_scan:
            yield _Section(view[position:start])
        elif data[position:start].strip(b"\xff\0"):
            yield _Section(dropped="other data")
        marker = data[start + 1] if found else _EOI
        if marker in (_EOI, _SOI):
            break
        position = start + 2 + max(int.from_bytes(data[start + 2 : start + 4]), 2)
        yield _jpeg_segment(marker, data[start:position])
        is_in_scan = marker == _SOS
    rest = data[start + 2 :].strip(b"\xff\0")  # some cameras pad their files
    yield _Section(bytes([0xFF, _EOI]), "other data" if rest else None)


def _jpeg_segment(marker: int, segment: bytes) -> _Section:
    body = segment[4:]
    if marker in _JPEG_PIXELS or (marker == _APP2 and body.startswith(b"ICC_PROFILE\0")):
        return _Section(segment)
    # A decoder learns from these two whether the channels are RGB or YCbCr.
    if marker == _APP0 and body.startswith(b"JFIF\0") and len(body) >= 14:
        header = _with_length(marker, body[:7] + _JFIF_SQUARE_PIXELS_NO_THUMBNAIL)
        return _Section(header, "further pictures" if len(body) > 14 else None)
    if marker == _APP14 and body.startswith(b"Adobe") and len(body) >= 12:
        return _Section(_with_length(marker, body[:12]), "other data" if len(body) > 12 else None)
    if marker == _COM:
        return _Section(dropped="comments")
    kinds = (kind for prefix, kind in _JPEG_METADATA.items() if body.startswith(prefix))
    return _Section(dropped=next(kinds, "other data"))


def _with_length(marker: int, body: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body
