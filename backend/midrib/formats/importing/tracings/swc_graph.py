"""Makes the rows of an SWC file into trees, each with its root and its strands."""

from math import dist

import numpy as np

from midrib.errors import InputError
from midrib.formats.gt.swc_types import SOMA, STANDARD_LABELS
from midrib.formats.importing.tracings.graph_builder import GraphBuilder
from midrib.formats.importing.tracings.swc import SwcFile
from midrib.limits import check_tracing
from midrib.skeleton.traced.traced_graph import TracedGraph

_FORK, _TIP = 5, 6  # what these types mean in an older convention, which navis follows
# A soma spans at most this many radii, or this share of its tree. Or else it is a contour, which
# is at least this many times as long as its span.
_SOMA_RADII, _SOMA_SHARE, _CONTOUR_SPANS = 8, 0.25, 2


def swc_graph(swc: SwcFile) -> TracedGraph:
    """The graph is in the file's unit."""
    return _Trees(swc).graph()


class _Trees:
    def __init__(self, swc: SwcFile) -> None:
        self.swc, self.builder = swc, GraphBuilder()
        self.points: list[list[float]] = swc.points.tolist()
        self.children: list[list[int]] = [[] for _ in swc.parents]
        for row, parent in enumerate(swc.parents):
            if parent >= 0:
                self.children[parent].append(row)
        check_tracing(strands=swc.parents.count(-1))
        self.trees = [self._from([row]) for row, parent in enumerate(swc.parents) if parent < 0]
        self._refuse_cycles()
        self.types = self._without_markers()
        # Some programs give every point the type 1. Three such points may still be a lone soma.
        self.is_all_soma = set(self.types) == {SOMA} and not self._is_lone_soma()
        # For each row, the rows that follow it once repeated points are passed over.
        self.arms: dict[int, list[int]] = {}
        self.continuing: dict[int, int] = {}  # for a row, the arm that continues its strand
        self.further_somas: set[int] = set()  # the rows of somas that are not their tree's root

    def graph(self) -> TracedGraph:
        for rows in self.trees:
            soma = self._soma_of(rows)
            if soma:
                self._turn_towards(soma[0])
            base = soma or rows[:1]
            self._find_further_somas(self._from(base[:1]), set(base))
            self._find_strands(self._from(base[:1]), set(base))
            header = self.swc.header
            is_plain = self.swc.indices[base[0]] in header.comments.plain_roots
            self._add_tree(base, is_soma=bool(soma) and header.has_somas and not is_plain)
        return self.builder.build()

    def _from(self, rows: list[int]) -> list[int]:
        """Returns these rows and all below them, parents first."""
        for row in rows:  # The list grows during the loop.
            rows += self.children[row]
        return rows

    def _refuse_cycles(self) -> None:
        if missed := set(range(len(self.points))).difference(*self.trees):
            row, seen = min(missed), set()
            while row not in seen:
                seen.add(row)
                row = self.swc.parents[row]
            raise InputError(f"The point on line {self.swc.lines[row]} is its own ancestor.")

    def _without_markers(self) -> list[int]:
        """Where 5 and 6 only mark forks and tips, those points get the type of their strand."""
        types, parents = list(self.swc.types), self.swc.parents
        is_marked = not self.swc.header.is_midribs and all(
            kind == SOMA or parent < 0 or ((kind == _TIP), (kind == _FORK)) == (not n, n > 1)
            for kind, parent, n in zip(types, parents, map(len, self.children), strict=True)
        )
        for row in (row for rows in self.trees for row in rows) if is_marked else ():
            if types[row] in (_FORK, _TIP):
                near = [*([parents[row]] if parents[row] >= 0 else []), *self.children[row]]
                kinds = (types[other] for other in near)
                types[row] = next((kind for kind in kinds if kind not in (SOMA, _FORK, _TIP)), 0)
        return types

    def _is_lone_soma(self) -> bool:
        return self.swc.parents in ([-1], [-1, 0, 0])

    def _soma_of(self, rows: list[int]) -> list[int]:
        """Returns the linked points of type 1: those at the file's root, or else the thickest."""
        found = [row for row in rows if self.types[row] == SOMA]
        if not found or self.is_all_soma:
            return []
        top = found[0]
        if top != rows[0]:
            top = found[int(np.nan_to_num(self.swc.radii[found]).argmax())]
        while (parent := self.swc.parents[top]) >= 0 and self.types[parent] == SOMA:
            top = parent
        soma = self._soma_from(top, set(found))
        return soma if self._is_cell_body(soma, rows) else []

    def _soma_from(self, top: int, found: set[int]) -> list[int]:
        soma = [top]
        for row in soma:
            soma += [child for child in self.children[row] if child in found]
        return soma

    def _find_further_somas(self, rows: list[int], base: set[int]) -> None:
        """Touching cells may be traced as one tree. A soma is wider than the strand to it."""
        # Midrib's exports give such a soma only its label.
        found = {row for row in rows if self._label_of(row) == STANDARD_LABELS[SOMA]} - base
        radii = self.swc.radii
        tops = [
            (row, child)
            for row in rows
            for child in self.children[row]
            if child in found and row not in found
        ]
        for before, top in tops:
            soma = self._soma_from(top, found)
            radius = np.nan_to_num(radii[soma]).max()
            is_wider = radius > np.nan_to_num(radii[before])
            if is_wider and np.ptp(self.swc.points[soma], axis=0).max() <= _SOMA_RADII * radius:
                self.further_somas.update(soma)
                # Its points that lead to no neurite only outline it.
                for row in reversed(soma):
                    children = self.children[row]
                    children[:] = [c for c in children if c not in found or self.children[c]]

    def _is_cell_body(self, soma: list[int], tree: list[int]) -> bool:
        """Some programs use types as colours, so a long, thin line of type 1 stays a strand."""
        points, parents = self.swc.points, self.swc.parents
        span, tree_span = (np.ptp(points[rows], axis=0).max() for rows in (soma, tree))
        length = sum(dist(self.points[row], self.points[parents[row]]) for row in soma[1:])
        is_chain = len({parents[row] for row in soma}) == len(soma)
        return bool(
            span <= _SOMA_RADII * np.nan_to_num(self.swc.radii[soma]).max()
            or span <= _SOMA_SHARE * tree_span
            or (is_chain and length >= _CONTOUR_SPANS * span)
        )

    def _turn_towards(self, row: int) -> None:
        """Makes the row its tree's root, by reversing the links between it and the file's root."""
        while (parent := self.swc.parents[row]) >= 0:
            self.children[parent].remove(row)
            self.children[row].append(parent)
            row = parent

    def _find_strands(self, rows: list[int], base: set[int]) -> None:
        lengths: dict[int, float] = {}  # from a row to its farthest tip
        for row in reversed(rows):
            children = [child for child in self.children[row] if child not in base]
            reach = {c: dist(self.points[row], self.points[c]) + lengths[c] for c in children}
            lengths[row] = max(reach.values(), default=0)
            chosen = self._continuing_child(row, reach)
            arms: list[int] = []
            for child in children:
                if not self._is_needless(child, row, starts_strand=row in base or child != chosen):
                    arms.append(child)
                    continue
                # The longer list is kept, so that a long run of repeated points is not quadratic.
                arms, few = sorted((arms, self.arms.pop(child)), key=len, reverse=True)
                arms += few
                chosen = self.continuing.get(child) if chosen == child else chosen
            self.arms[row] = arms
            if chosen is None and len(arms) == 1 and not self.swc.header.is_midribs:
                chosen = arms[0]
            if chosen is not None:
                self.continuing[row] = chosen

    def _continuing_child(self, row: int, reach: dict[int, float]) -> int | None:
        header = self.swc.header
        if not header.is_by_paths:
            kind = self.types[row]
            return max(
                reach,
                key=lambda child: (reach[child] > 0, self.types[child] == kind, reach[child]),
                default=None,
            )
        if row + 1 not in reach or (header.is_midribs and self.points[row + 1] == self.points[row]):
            return None
        return row + 1

    def _is_needless(self, row: int, parent: int, *, starts_strand: bool) -> bool:
        """A repeated point is needed only to give a new strand its own first radius."""
        if self.points[row] != self.points[parent]:
            return False
        arms = self.arms[row]
        is_plain = len(arms) == 1 and self.types[arms[0]] == self.types[row]
        has_radius = self.swc.radii[row] > 0
        return not (
            starts_strand
            and is_plain
            and has_radius
            and self.points[arms[0]] != self.points[row]
            and row in self.continuing
            and not self._is_attached(arms[0])
        )

    def _is_attached(self, row: int) -> bool:
        return self.swc.indices[row] in self.swc.header.comments.attached

    def _add_tree(self, base: list[int], *, is_soma: bool) -> None:
        """A soma of several points becomes their centre, with a radius that covers them."""
        builder, points, radii = self.builder, self.swc.points, self.swc.radii
        centre = self._centre_of(base)
        spread = np.linalg.norm(points[base] - centre, axis=1).mean()
        radius = max(spread, np.nan_to_num(radii[base]).max())
        (root,) = builder.add_points(centre[np.newaxis], np.array([radius]))
        builder.roots.append(root)
        builder.somas += [root] if is_soma and radius > 0 else []
        # Each strand's first row, the point that it leaves, and any point of the soma between them.
        waiting: list[tuple[int, int, list[int]]] = [
            (arm, root, [] if np.allclose(points[row], centre, rtol=0) else [row])
            for row in base
            for arm in sorted(self.arms[row])
        ]
        for first, start, rim in waiting:
            path = [first]
            while path[-1] in self.continuing:
                path.append(self.continuing[path[-1]])
            widths = path[: len(rim)] + path
            added = builder.add_points(points[rim + path], radii[widths])
            labels = [self._label_of(row) for row in widths]
            is_attachment = [True] * len(rim) + [self._is_attached(row) for row in path]
            builder.add_strand([start, *added], labels, is_attachment)
            for row, point in zip(path, added[len(rim) :], strict=True):
                builder.somas += [point] if row in self.further_somas and radii[row] > 0 else []
                others = (arm for arm in sorted(self.arms[row]) if arm != self.continuing.get(row))
                waiting += [(arm, point, []) for arm in others]

    def _centre_of(self, base: list[int]) -> np.ndarray:
        """NeuroMorpho's soma is a centre and two points beside it, which may be rounded."""
        if len(base) == 3 and self.swc.parents[base[1]] == self.swc.parents[base[2]]:
            return np.asarray(self.swc.points[base[0]])
        return np.asarray(np.unique(self.swc.points[base], axis=0).mean(axis=0))

    def _label_of(self, row: int) -> str:
        kind = self.types[row]
        if (label := self.swc.header.comments.label_of(self.swc.indices[row], kind)) is not None:
            return label
        return "" if kind <= 0 or self.is_all_soma else STANDARD_LABELS.get(kind, f"type {kind}")
