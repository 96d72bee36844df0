"""The part `branches`: `branches.csv`. GraphML and SVG give each edge the same values."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from midrib.choices import Structure
from midrib.formats.files.spreadsheets import escape_spreadsheet_cell
from midrib.formats.files.zip_writer import FileContent
from midrib.formats.gt.folder import BRANCHES_CSV, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.interface import FolderWriter
from midrib.formats.gt.scale import Scale
from midrib.skeleton.network.results import MeasuredNetwork

# The columns after the item's name, each with its type in GraphML.
_COLUMNS = {
    **dict.fromkeys(("target", "branch", "from", "to"), "int"),
    **dict.fromkeys(("length", "mean_width", "min_width", "max_width", "tortuosity"), "double"),
    "unit": "string",
    **dict.fromkeys(("strand", "parent", "order"), "int"),
    "label": "string",
    "projected_length": "double",
}


def branch_columns(structure: Structure) -> dict[str, str]:
    """Only a network's widths can be drawn, so only it says how much of a branch has one."""
    return _COLUMNS if structure == "shape" else _COLUMNS | {"measured_length": "double"}


class BranchTable(FolderWriter):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self._text = io.StringIO()
        self._rows = csv.writer(self._text, lineterminator="\n")
        self._rows.writerow(
            ["name", *branch_columns(manifest.structure), *manifest.unchecked_heading]
        )

    def add(self, item: FolderItem, stem: str) -> dict[str, bytes]:
        for row in item.branches:
            cells = item.name, *row.values(), *self.manifest.unchecked_cells(item)
            self._rows.writerow(map(escape_spreadsheet_cell, cells))
        return {}

    def finish(self) -> Iterator[tuple[str, FileContent]]:
        yield BRANCHES_CSV, self._text.getvalue().encode()


def branch_rows(
    target: int, network: MeasuredNetwork, scale: Scale, structure: Structure
) -> list[dict[str, Any]]:
    rows, columns = [], branch_columns(structure)
    for number, branch in enumerate(network.branches):
        strand, widths = network.strands[branch.strand], branch.widths
        sizes: list[float | None] = [None] * 3  # where no width was measured
        if len(widths):
            sizes = [scale.of(size) for size in (branch.mean_width, widths.min(), widths.max())]
        tortuosity = branch.tortuosity and round(branch.tortuosity, 4)
        cells = (
            target,
            number,
            *branch.nodes,
            scale.of(branch.length),
            *sizes,
            tortuosity,
            scale.unit,
        )
        strand_cells = branch.strand, strand.parent, strand.order, branch.label
        lengths = scale.of(branch.projected_length), scale.of(branch.measured_length)
        rows.append(dict(zip(columns, (*cells, *strand_cells, *lengths), strict=False)))
    return rows
