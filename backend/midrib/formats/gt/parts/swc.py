"""The part `swc`: trees as points with radii and parents, in micrometres if there is a scale.

Comments hold what SWC's columns cannot, so that an import gives the same strands again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import floor, isnan, log10
from typing import NamedTuple

from midrib.formats.files.names import normal_label
from midrib.formats.gt.length_units import MICROMETRE, micrometres_per
from midrib.formats.gt.parts.interface import PartInput
from midrib.formats.gt.parts.tree_lines import TreeLine, decimal_text, root_points, tree_lines
from midrib.formats.gt.scale import Scale
from midrib.formats.gt.swc_types import SOMA, types_of
from midrib.skeleton.arrays import Floats
from midrib.skeleton.network.results import MeasuredNetwork

# MorphIO refuses a radius that is no number, and warns of one that is 0.
_UNKNOWN_RADIUS, _LEAST_RADIUS = "0.00001", "0.00002"


class _Row(NamedTuple):
    place: str  # x, y and z, as they are written
    radius: str
    label: str | None = None  # None for the root
    parent: int | None = None  # its index in the tree
    is_after_gap: bool = False


def write_swc(item: PartInput) -> dict[str, bytes]:
    scale = item.scale
    if factor := micrometres_per(scale.unit):
        scale = Scale(scale.pixel_size * factor, MICROMETRE.symbol, scale.aspect)
    trees = [tree for network in item.networks for tree in _trees(network, scale)]
    types = types_of({row.label for tree in trees for row in tree.rows if row.label is not None})
    files = {"swc/{}.swc": _encode(trees, types, scale)}
    if len(trees) > 1:  # MorphIO and NeuroM read only one cell from a file
        for number, tree in enumerate(trees):
            files[f"swc_trees/{{}}.{number}.swc"] = _encode([tree], types, scale)
    return files


class _Tree:
    def __init__(self, root: Floats, radius: float, scale: Scale, *, is_soma: bool) -> None:
        self.is_soma, self._size = is_soma, scale.pixel_size
        self._decimals = 3 - floor(log10(self._size))  # a thousandth of a pixel, or finer
        self.rows = [_Row(self._place(root.tolist()), self._radius(radius))]

    def add_strand(self, line: TreeLine, start: int) -> list[int]:
        """Returns the row of each point.

        The first row repeats the point that the strand leaves. That keeps the strand's own radius
        there, and its whole length, since readers do not count a link from the soma.
        """
        rows, indices, last = self.rows, [], start
        columns = line.points.tolist(), line.widths.tolist(), line.labels, line.is_after_gap
        for point, width, label, is_after_gap in zip(*columns, strict=True):
            row = _Row(self._place(point), self._radius(width / 2), label, last, is_after_gap)
            if row.place != rows[last].place:
                if last == start and not (is_after_gap and start == 0):
                    radius = self._radius(line.widths[0] / 2)
                    rows.append(_Row(rows[start].place, radius, label, start))
                    row = row._replace(parent=len(rows) - 1)
                last = len(rows)
                rows.append(row)
            indices.append(last)
        return indices

    def _place(self, point: list[float]) -> str:
        return " ".join([decimal_text(value * self._size, self._decimals) for value in point])

    def _radius(self, pixels: float) -> str:
        if isnan(pixels):
            return _UNKNOWN_RADIUS
        text = decimal_text(pixels * self._size, self._decimals)
        return max(_LEAST_RADIUS, text, key=float)


def _trees(network: MeasuredNetwork, scale: Scale) -> list[_Tree]:
    lines, roots = tree_lines(network, scale.aspect), root_points(network, scale.aspect)
    trees: dict[int, _Tree] = {}
    placed: list[tuple[_Tree, list[int]]] = []  # each strand's tree, and the rows of its points
    for strand, line in zip(network.strands, lines, strict=True):
        if strand.parent is not None:
            tree, parent_rows = placed[strand.parent]
            start = parent_rows[line.fork or 0]
        else:
            assert strand.root is not None
            if strand.root not in trees:
                root = network.roots[strand.root]
                radius = root.radius if root.is_soma else line.widths[0] / 2
                trees[strand.root] = _Tree(roots[strand.root], radius, scale, is_soma=root.is_soma)
            tree, start = trees[strand.root], 0
        placed.append((tree, tree.add_strand(line, start)))
    return list(trees.values())


def _encode(trees: Sequence[_Tree], types: dict[str, int], scale: Scale) -> bytes:
    rows: list[_Row] = []
    height = f" {scale.pixel_height:.10g}" if scale.pixel_height else ""
    comments = ["written by Midrib", f"pixel_size {scale.pixel_size:.10g}{height} {scale.unit}"]
    for tree in trees:
        first = len(rows)
        comments += [] if tree.is_soma else [f"no soma {first + 1}"]
        for row in [*tree.rows, *_stubs(tree.rows, types)]:
            rows.append(row if row.parent is None else row._replace(parent=first + row.parent))
    comments += _label_comments(rows, types)
    comments += [f"attached {number}" for number, row in enumerate(rows, 1) if row.is_after_gap]
    if any(row.radius == _UNKNOWN_RADIUS for row in rows):
        comments.append(f"unknown radius {_UNKNOWN_RADIUS}")
    lines = [f"# {comment}\n" for comment in (*comments, "id type x y z radius parent")]
    for number, row in enumerate(rows, 1):
        kind = SOMA if row.label is None else types[row.label]
        parent = -1 if row.parent is None else row.parent + 1
        lines.append(f"{number} {kind} {row.place} {row.radius} {parent}\n")
    return "".join(lines).encode()


def _stubs(rows: list[_Row], types: dict[str, int]) -> Iterator[_Row]:
    """MorphIO refuses a change of type away from a fork, so a stub of no length makes one."""
    children = Counter(row.parent for row in rows)
    for row in rows:
        if row.parent and row.label is not None and children[row.parent] == 1:
            before = rows[row.parent]
            if types[before.label or ""] != types[row.label]:
                yield before._replace(parent=row.parent, is_after_gap=False)


def _label_comments(rows: list[_Row], types: dict[str, int]) -> Iterator[str]:
    """Names a label for each type, and then the runs of rows that have another label."""
    names = defaultdict[int, list[str]](list)
    for label in sorted({row.label for row in rows if row.label}):
        names[types[label]].append(label)
    for kind in sorted(names):
        yield f"type {kind} {normal_label(names[kind][0])}"
    first = 1
    for each, run in groupby(row.label for row in rows):
        count = len(list(run))
        if each and each != names[types[each]][0]:
            yield f"label {first} {first + count - 1} {normal_label(each)}"
        first += count
