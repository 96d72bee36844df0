"""The `network` in `graph/NAME.json`: a target's whole axis, and all that people decided on it.

Strands, parents and lengths follow from these alone, so an import gives the same ones again.
"""

import re
import unicodedata
from operator import not_
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt

from midrib.errors import InputError
from midrib.formats.stored.tracing import StoredTracing
from midrib.formats.stored.tracing_conversion import from_stored_tracing, to_stored_tracing
from midrib.limits import MAX_LABEL_LENGTH, MAX_PIXELS, MAX_SEGMENTS
from midrib.skeleton.arrays import Ints, Mask
from midrib.skeleton.axis.graph import Axis, node_points
from midrib.skeleton.axis.traced_lines import TracedLines
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.choice import Choice, sorted_pairs
from midrib.skeleton.traced.drawing import axis_of_lines

_BoundedInt = Annotated[int, Field(ge=0, le=MAX_PIXELS)]
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class NetworkSegment(BaseModel):
    nodes: tuple[_BoundedInt, _BoundedInt]
    points: list[tuple[_BoundedInt, _BoundedInt]] = Field(min_length=1)


class NetworkRecord(BaseModel):
    # A tree's axis gains nodes after the limit is checked.
    segments: list[NetworkSegment] = Field(min_length=1, max_length=2 * MAX_SEGMENTS)
    tips: list[NonNegativeInt]
    cuts: list[NonNegativeInt] = []
    crossings: list[tuple[NonNegativeInt, NonNegativeInt]] = []
    roots: list[NonNegativeInt] = []
    labels: dict[str, list[NonNegativeInt]] = {}
    # Left out while empty, so that a network without them is written as it always was.
    continuations: list[tuple[NonNegativeInt, NonNegativeInt]] = Field(default=[], exclude_if=not_)
    breaks: list[NonNegativeInt] = Field(default=[], exclude_if=not_)
    # With it, the segments' points are only a drawing, and an import draws them again.
    tracing: StoredTracing | None = Field(None, exclude_if=lambda tracing: tracing is None)

    @classmethod
    def of(cls, axis: Axis, choice: Choice) -> Self:
        segments = [
            {"nodes": nodes, "points": axis.points[axis.span(segment)].tolist()}
            for segment, nodes in enumerate(axis.ends.tolist())
        ]
        tracing = to_stored_tracing(axis.lines) if axis.lines else None
        return cls.model_validate({"segments": segments, "tracing": tracing, **choice.fields})

    @property
    def choice(self) -> Choice:
        return Choice(
            tuple(sorted(set(self.tips))),
            tuple(sorted(set(self.cuts))),
            tuple(sorted_pairs(self.crossings)),
            tuple(sorted(set(self.roots))),
            tuple(
                sorted({(segment, label) for label, ids in self.labels.items() for segment in ids})
            ),
            tuple(sorted_pairs(self.continuations)),
            tuple(sorted(set(self.breaks))),
        )

    @property
    def ends(self) -> Ints:
        return np.array([segment.nodes for segment in self.segments], np.int32)

    def mask(self, shape: Mask) -> Mask:
        """Draw the whole axis at that shape's size, including what was pruned or cut."""
        mask = np.zeros(shape.shape, np.bool_)
        x, y = self._points().T
        mask[y, x] = True
        return mask

    def axis(self, depths: Ints) -> Axis:
        """`depths` has the squared radius at each pixel of the picture, and 0 outside the shape."""
        ends = self.ends
        if self.tracing:
            return axis_of_lines(ends, from_stored_tracing(self.tracing), depths)
        points = self._points()
        lengths = [len(segment.points) for segment in self.segments]
        return Axis(
            width=depths.shape[1],
            height=depths.shape[0],
            area=int(np.count_nonzero(depths)),
            points=points,
            depths=depths[points[:, 1], points[:, 0]],
            offsets=np.cumsum([0, *lengths], dtype=np.int32),
            ends=ends,
            tip_count=int(np.count_nonzero(np.bincount(ends.ravel()) == 1)),
        )

    def check(self, width: int, height: int) -> None:
        """Validate a record from a user. The kernels trust an axis, and check no index."""
        if (self._points() >= (width, height)).any():
            raise InputError("A segment of its network leaves the picture.")
        if self.tracing and len(self.tracing.lines) != len(self.segments):
            raise InputError("Its network is not valid: a tracing has one line for each segment.")
        axis = self.axis(np.broadcast_to(np.int32(0), (height, width)))
        if fault := _fault_of_axis(axis) or _fault_of_choice(AxisTree(axis), self.choice):
            raise InputError(f"Its network is not valid: {fault}.")

    def _points(self) -> Ints:
        return np.array([point for segment in self.segments for point in segment.points], np.int32)


def _fault_of_axis(axis: Axis) -> str | None:
    degrees = np.bincount(axis.ends.ravel())
    if not degrees.all() or (degrees[: axis.tip_count] != 1).any():
        return "nodes are numbered from 0 with no gap, and the tips come first"
    if axis.lines:
        return _fault_of_lines(axis.ends, axis.lines)
    steps = np.abs(np.diff(axis.points, axis=0)).max(axis=1, initial=0)
    if (np.delete(steps, axis.offsets[1:-1] - 1) != 1).any():
        return "each point of a segment must touch the next"
    end_indices = np.column_stack([axis.offsets[:-1], axis.offsets[1:] - 1])
    if (axis.points[end_indices] != axis.nodes[axis.ends, :2]).any():
        return "segments that share a node must meet at one point"
    pixels = np.vstack([np.delete(axis.points, end_indices.ravel(), axis=0), axis.nodes[:, :2]])
    if len(np.unique(pixels, axis=0)) < len(pixels):
        return "segments may share no point but their nodes"
    return None


def _fault_of_lines(ends: Ints, lines: TracedLines) -> str | None:
    end_indices = np.column_stack([lines.offsets[:-1], lines.offsets[1:] - 1])
    if (lines.points[end_indices] != lines.points[node_points(ends, lines.offsets)[ends]]).any():
        return "lines that share a node must meet at one point"
    if max(lines.somas, default=0) > ends.max():
        return "a soma is not one of its nodes"
    return None


def _fault_of_choice(tree: AxisTree, choice: Choice) -> str | None:
    labelled = [segment for segment, _ in choice.labels]
    pairs = [*choice.crossings, *choice.continuations]
    named = [*labelled, *(segment for pair in pairs for segment in pair)]
    last_node = max((*choice.roots, *choice.breaks), default=0)
    root_tips = {root for root in choice.roots if root < tree.axis.tip_count}
    loops = set(tree.loop_segments)
    faults = {
        "it keeps a tip that it does not have": max(choice.tips, default=-1) >= tree.axis.tip_count,
        "a part with no loop must keep two tips": not tree.has_enough(choice.tips),
        "it cuts a segment that is on no loop": not loops.issuperset(choice.cuts),
        "its cuts leave nothing": not choice.tips and loops == set(choice.cuts),
        "it names a segment that it does not have": max(named, default=0) >= len(tree.axis.ends),
        "a crossing names one segment twice": any(a == b for a, b in choice.crossings),
        "a continuation names one segment twice": any(a == b for a, b in choice.continuations),
        "it names a node that it does not have": last_node >= len(tree.axis.nodes),
        "a root is not among its tips": not root_tips.issubset(choice.tips),
        "a segment has two labels": len(set(labelled)) < len(labelled),
        "a label is not one short line": not all(_is_a_label(text) for _, text in choice.labels),
    }
    return next((fault for fault, is_found in faults.items() if is_found), None)


def _is_a_label(text: str) -> bool:
    """Whether a dataset's settings would accept it as a strand label."""
    is_plain = text == unicodedata.normalize("NFC", text).strip() and not _UNPRINTABLE.search(text)
    return is_plain and 0 < len(text) <= MAX_LABEL_LENGTH
