"""Applies strokes to a traced target. They edit its tracing, and its shape is drawn from that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from midrib.errors import InputError
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.tracing_conversion import from_stored_tracing
from midrib.server.core.items.geometry.drawn_widths import beside
from midrib.server.core.items.mending import FixStroke, Stroke
from midrib.skeleton.shapes.brush import apply_brush
from midrib.skeleton.shapes.cleaning import CleanedShape
from midrib.skeleton.traced import relinking
from midrib.skeleton.traced.drawing import draw_discs, line_discs
from midrib.skeleton.traced.from_axis import tracing_of_lines
from midrib.skeleton.traced.segments import segments_of
from midrib.skeleton.traced.traced_graph import TracedGraph

_THINNEST_BLADE = 0.75  # px; a link could pass between the pixels of a thinner one

NOTHING_TO_RELINK = {
    "knife": "That cut crosses no strand.",
    "bridge": "Those two places are linked already. Draw the bridge from one strand to another.",
    "fill": "A tracing has no holes to fill. To open a loop, cut it with the knife.",
    "drop": "There is no part of the tracing there.",
}


def tracing_of(target: TargetShape) -> TracedGraph | None:
    """A traced network from a GT folder becomes a tracing again when it is first edited."""
    if target.tracing or not (target.network and target.network.tracing):
        return target.tracing
    lines = from_stored_tracing(target.network.tracing)
    return tracing_of_lines(target.network.ends, lines, target.network.choice)


def relinked(
    target: TargetShape, tracing: TracedGraph, strokes: Sequence[Stroke | FixStroke]
) -> TargetShape:
    """Returns the same target if the strokes change nothing."""
    edited, empty = tracing, np.zeros_like(target.cleaned.shape)
    for stroke in strokes:
        if isinstance(stroke, Stroke):
            tool = "knife" if stroke.erases else "bridge"
        else:
            tool = stroke.tool
        if tool == "knife":
            radius = max(stroke.radius, _THINNEST_BLADE)
            edited = relinking.cut(edited, apply_brush(empty, stroke.points, radius, erases=False))
        elif tool == "bridge":
            edited = relinking.bridged(edited, stroke.points, stroke.radius)
        elif tool == "drop":
            edited = relinking.without_part(edited, stroke.points, stroke.radius)
        if not len(edited.points):
            raise InputError("That would leave nothing of the tracing.")
    if edited is tracing:
        return target
    ends, lines, _ = segments_of(edited)
    shape, skeleton = draw_discs(*line_discs(ends, lines), (empty.shape[1], empty.shape[0]))
    if not shape.any():
        raise InputError("That would leave nothing of the tracing on its picture.")
    # A link that is only shortened or divided moves by a pixel at most. All else is a bridge.
    assert target.given_skeleton is not None
    bridges = skeleton & ~beside(target.given_skeleton)
    drawn = bridges if target.drawn is None else bridges | target.drawn
    redrawn = replace(target, cleaned=CleanedShape(shape), given_skeleton=skeleton, drawn=drawn)
    return replace(redrawn, tracing=edited, is_skeleton_edited=True)
