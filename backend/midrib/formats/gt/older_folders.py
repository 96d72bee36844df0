"""Brings the items' scales of an older GT folder up to date. Only `read_gt` uses this.

The manifest of an older folder has no `scales`. There, an item whose scale differs from the
folder's states it only in its network files, and `branches.csv` states only its unit.
"""

import csv
import io
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from midrib.errors import InputError
from midrib.formats.files.documents import decode_text, parse_xml
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.spreadsheets import escape_spreadsheet_cell
from midrib.formats.gt.folder import BRANCHES_CSV
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.scale import Scale, parse_scale


class RecoveredScale(NamedTuple):
    scale: Scale | None
    warnings: tuple[str, ...] = ()
    is_set_for_item: bool = False


class FolderScales:
    """Gives each item's scale, for a folder of any age. It reads an item's files only on demand."""

    def __init__(self, manifest: Manifest, files: Mapping[str, FileEntry]) -> None:
        self._manifest, self._files = manifest, files

    def of(self, name: str, stem: str) -> RecoveredScale:
        if self._manifest.scales is not None:
            return RecoveredScale(
                self._manifest.scale_of(name), (), self._manifest.is_scale_set_for(name)
            )
        scale = self._from_network_files(stem) or self._manifest.scale_of(name)
        unit = self._units.get(str(escape_spreadsheet_cell(name)))
        if unit and unit != (scale or Scale()).unit:
            warning = (
                f"It was measured in {unit[:16]}, but its folder does not state its pixel size. "
                "Set it again."
            )
            return RecoveredScale(None, (warning,))
        return RecoveredScale(scale)

    def _from_network_files(self, stem: str) -> Scale | None:
        for part, read in (("graphml", _from_graphml), ("swc", _from_swc), ("rsml", _from_rsml)):
            if entry := self._files.get(f"{part}/{stem}.{part}"):
                try:
                    return parse_scale(*read(entry.read())[:2])
                except (InputError, ValueError, ZeroDivisionError) as error:
                    message = f"The scale in {entry.path} cannot be read: {error}"
                    raise InputError(message) from error
        return None

    @cached_property
    def _units(self) -> dict[str, str]:
        """The units in `branches.csv`, by the cell that names the item."""
        if (table := self._files.get(BRANCHES_CSV)) is None:
            return {}
        try:
            rows = csv.DictReader(io.StringIO(decode_text(table.read()), newline=""))
            return {row["name"]: row["unit"] for row in rows if row.get("name") and row.get("unit")}
        except (InputError, csv.Error):
            return {}  # nothing else is needed from this file, so a damaged one does no harm


def _from_graphml(data: bytes) -> Scale:
    values = {e.get("key"): e.text or "" for e in parse_xml(data).iterfind("{*}graph/{*}data")}
    return Scale(float(values.get("graph_pixel_size", 1)), values.get("graph_unit", "px"))


def _from_swc(data: bytes) -> Scale:
    stated = re.match(r"# pixel_size (\S+) (\S+)", decode_text(data))
    return Scale(float(stated[1]), stated[2]) if stated else Scale()


def _from_rsml(data: bytes) -> Scale:
    document = parse_xml(data)
    unit = document.findtext("metadata/unit", "pixel")
    pixel_size = 1 / float(document.findtext("metadata/resolution", "1"))
    return Scale(float(f"{pixel_size:.10g}"), "px" if unit == "pixel" else unit)
