"""The lines that were drawn on a picture in an annotation tool, as they are stored with an item."""

from typing import Literal

from pydantic import BaseModel

from midrib.errors import InputError

POLYLINES = "polylines"  # their role among an item's files


class Polyline(BaseModel):
    label: str
    points: list[tuple[float, float]]  # x and y


class Polylines(BaseModel):
    format_version: Literal[1] = 1
    size: tuple[int, int]  # the picture's width and height in that tool
    lines: list[Polyline]


def polyline_files(lines: list[Polyline], size: tuple[int, int]) -> dict[str, bytes]:
    if not lines:
        return {}
    return {POLYLINES: Polylines(size=size, lines=lines).model_dump_json().encode()}


def merge_polylines(files: list[bytes]) -> dict[str, bytes]:
    """Joins the lines of several files for one picture. A line that two list counts once."""
    found = list(map(read_polylines, files))
    if len({each.size for each in found}) > 1:
        raise InputError("Its annotations were drawn on pictures of different sizes.")
    lines = {line.model_dump_json(): line for each in found for line in each.lines}
    return polyline_files(list(lines.values()), found[0].size) if found else {}


def read_polylines(data: bytes) -> Polylines:
    return Polylines.model_validate_json(data)
