"""Exports trees as SWC and RSML, and reads the files as other programs and the import do."""

from typing import NamedTuple

import morphio
import numpy as np

from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.tracings.read_tracings import read_tracings
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from midrib.skeleton.target_axis import prepare_target
from tests.support.geometry.tracings import SIZE, prepared


class Exported(NamedTuple):
    files: dict  # by pattern
    rows: list  # of branches.csv
    size: tuple
    scale: Scale | None

    def file(self, kind):
        return self.files[f"{kind}/{{}}.{kind}"]

    @property
    def length(self):
        return sum(row["length"] for row in self.rows)

    @property
    def points(self):
        """The rows of the SWC file."""
        return np.loadtxt(self.file("swc").decode().splitlines(), ndmin=2)

    @property
    def cells(self):
        """The SWC files that hold one tree each."""
        trees = [data for path, data in self.files.items() if path.startswith("swc_trees/")]
        return trees or [self.file("swc")]

    def imported(self, kind):
        """The export of what an import makes of its file."""
        notes = []
        read = read_tracings({kind: self.file(kind)}, self.size, notes)
        assert notes == []
        targets = [traced_target(graph, self.size, label) for label, graph in read.targets]
        return exported(*targets, scale=read.scale)


def traced_target(tracing, size=SIZE, label=""):
    framed, _, (axis, choice, _) = prepared(tracing, "tree", size)
    return FinalTarget.of(label, framed.shape, axis, choice, is_network=True)


def mask_target(shape):
    axis, choice, _ = prepare_target(shape, "tree").suggestion
    return FinalTarget.of("", shape, axis, choice, is_network=True)


def exported(*targets, scale: Scale | None = None):
    size = targets[0].shape.shape[::-1] if targets else SIZE
    details = ItemDetails("a", size, scale=scale, structure="tree")
    item = build_item(details, targets, FolderContents.parse("branches,swc,rsml"))
    return Exported(item.files, item.branches, size, scale)


def sections_in(data):
    """Returns the type and the length of each section that MorphIO finds. It must not warn."""
    warnings = morphio.WarningHandlerCollector()
    cell = morphio.Morphology(data.decode(), "swc", warning_handler=warnings)
    assert [each.warning.msg() for each in warnings.get_all()] == []
    return [
        (int(each.type), float(np.linalg.norm(np.diff(each.points, axis=0), axis=1).sum()))
        for each in cell.sections
    ]


def length_by_morphio(export):
    return sum(length for data in export.cells for _, length in sections_in(data))
