"""An item's scale in a GT folder whose manifest has no `scales`. Only some parts state it there."""

import csv
import io
import re
from collections.abc import Callable

from midrib.errors import InputError
from midrib.formats.files.documents import decode_text, parse_xml
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.gt.scale import Scale, parse_scale


def scale_in_parts(file: Callable[[str], FileEntry | None]) -> Scale | None:
    """`file` gives one of the item's files, by its path with `{}` for the name."""
    for part, read in (("graphml", _of_graphml), ("swc", _of_swc), ("rsml", _of_rsml)):
        if entry := file(f"{part}/{{}}.{part}"):
            try:
                return parse_scale(*read(entry.read()))
            except (InputError, ValueError, ZeroDivisionError) as error:
                raise InputError(f"The scale in {entry.path} cannot be read: {error}") from error
    return None


def units_in(branches: FileEntry) -> dict[str, str]:
    """Of `branches.csv`, by the cell that names the item. It does not state a pixel's size."""
    try:
        rows = csv.DictReader(io.StringIO(decode_text(branches.read()), newline=""))
        return {row["name"]: row["unit"] for row in rows if row.get("name") and row.get("unit")}
    except (InputError, csv.Error):
        return {}  # an import needs nothing else of it


def _of_graphml(data: bytes) -> Scale:
    facts = {e.get("key"): e.text or "" for e in parse_xml(data).iterfind("{*}graph/{*}data")}
    return Scale(float(facts.get("graph_pixel_size", 1)), facts.get("graph_unit", "px"))


def _of_swc(data: bytes) -> Scale:
    stated = re.match(r"# pixel_size (\S+) (\S+)", decode_text(data))
    return Scale(float(stated[1]), stated[2]) if stated else Scale()


def _of_rsml(data: bytes) -> Scale:
    document = parse_xml(data)
    unit = document.findtext("metadata/unit", "pixel")
    pixel_size = 1 / float(document.findtext("metadata/resolution", "1"))
    return Scale(float(f"{pixel_size:.10g}"), "px" if unit == "pixel" else unit)
