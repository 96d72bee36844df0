"""Applies a mend, a fix or another repair to a target's shape, and to any skeleton of its own."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from midrib.choices import FixTool
from midrib.errors import InputError
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.items.geometry.drawn_widths import beside
from midrib.server.core.items.geometry.relink_targets import NOTHING_TO_RELINK, relinked, tracing_of
from midrib.server.core.items.mending import FixStroke, Stroke, read_fix_strokes
from midrib.server.store.tables import Repair
from midrib.skeleton.arrays import Mask
from midrib.skeleton.shapes import fixes
from midrib.skeleton.shapes.brush import apply_brush, with_centre_line
from midrib.skeleton.shapes.cleaning import without_flaw

_FIX_TOOLS = {
    "knife": fixes.cut,
    "bridge": fixes.bridged,
    "fill": fixes.with_hole_filled,
    "drop": fixes.without_part,
}
_NOTHING_TO_FIX: dict[FixTool, str] = {
    "knife": "That cut misses the shape.",
    "bridge": "That bridge adds nothing to the shape.",
    "fill": "There is no hole there.",
    "drop": "There is no part of the shape there.",
}


def with_repairs(target: TargetShape, source: int, repairs: Sequence[Repair]) -> TargetShape:
    """`source` is the target's position among all that its item's files give."""
    for repair in repairs:
        if repair["target"] != source:
            continue
        if repair["kind"] == "fix":
            target = apply_stored_fix(target, read_fix_strokes(repair["strokes"]))
        elif repair["kind"] == "brush":
            target = apply_strokes(target, [Stroke(**fields) for fields in repair["strokes"]])
        else:
            cleaned = without_flaw(target.cleaned, repair["kind"], *repair["point"])
            target = replace(target, cleaned=cleaned)
            continue
        # The targets that an earlier version made with this repair have no key.
        if "version" not in repair:
            target = replace(target, is_skeleton_edited=False)
    return target


def skeleton_key(target: TargetShape) -> str:
    """Tells apart two targets of one item that have the same shape: see `Target.skeleton_key`."""
    is_uncrossed = not (target.strands_cross or target.tracing or target.network)
    return ("uncrossed" if is_uncrossed else "") + _key_of_given_skeleton(target)


def _key_of_given_skeleton(target: TargetShape) -> str:
    if not target.is_skeleton_edited or target.given_skeleton is None:
        return "traced" if target.tracing else ""
    digest = hashlib.sha256(np.packbits(target.given_skeleton).tobytes())
    if tracing := target.tracing:  # strands can be linked in another way on the same pixels
        digest.update(tracing.points.tobytes() + tracing.links.astype(np.int32).tobytes())
    return digest.hexdigest()[:16]


def is_same_target(one: TargetShape, other: TargetShape) -> bool:
    has_same_shape = np.array_equal(one.cleaned.shape, other.cleaned.shape)
    return has_same_shape and skeleton_key(one) == skeleton_key(other)


def apply_strokes(target: TargetShape, strokes: Sequence[Stroke]) -> TargetShape:
    """Paint the strokes on the target's shape, and on any skeleton that was imported with it."""
    if tracing := tracing_of(target):
        return relinked(target, tracing, strokes)
    shape, skeleton = target.cleaned.shape, target.given_skeleton
    for stroke in strokes:
        shape = apply_brush(shape, stroke.points, stroke.radius, erases=stroke.erases)
        if skeleton is not None and stroke.erases:
            skeleton = apply_brush(skeleton, stroke.points, stroke.radius, erases=True)
        elif skeleton is not None:
            skeleton = with_centre_line(skeleton, stroke.points)
    if not (shape.any() and (skeleton is None or skeleton.any())):
        raise InputError("The brush erases all of a target. Undo the repairs, or erase less.")
    return _with_pixels(target, shape, skeleton, painted=shape)


def apply_fix_stroke(target: TargetShape, stroke: FixStroke) -> TargetShape:
    """Raises `InputError` if the stroke would change nothing, or leave nothing."""
    if tracing := tracing_of(target):
        if (fixed := relinked(target, tracing, [stroke])) is target:
            raise InputError(NOTHING_TO_RELINK[stroke.tool])
        return fixed
    before, skeleton = target.cleaned.shape, target.given_skeleton
    if stroke.radii:
        shape = fixes.bridged_along(before, stroke.points, stroke.radius, stroke.radii)
    else:
        shape = _FIX_TOOLS[stroke.tool](before, stroke.points, stroke.radius)
    if skeleton is not None:
        skeleton = skeleton & (shape | ~before)
        if stroke.tool == "bridge":
            skeleton = fixes.with_bridge_line(skeleton, before, stroke.points)
    painted = np.zeros_like(shape)  # a filled hole leaves the strand's edges as they were
    if stroke.tool == "bridge":
        painted = fixes.drawn_part(before, stroke.points, stroke.radius, stroke.radii)
    if is_same_target(target, fixed := _with_pixels(target, shape, skeleton, painted=painted)):
        raise InputError(_NOTHING_TO_FIX[stroke.tool])
    if not (shape.any() and (skeleton is None or skeleton.any())):
        raise InputError("That would leave nothing of the shape. Mark it as unusable instead.")
    return fixed


def apply_stored_fix(target: TargetShape, strokes: Sequence[FixStroke]) -> TargetShape:
    """With other cleaning a stroke may have lost its point, and is then passed over."""
    for stroke in strokes:
        with suppress(InputError):
            target = apply_fix_stroke(target, stroke)
    return target


def _with_pixels(
    target: TargetShape, shape: Mask, skeleton: Mask | None, *, painted: Mask
) -> TargetShape:
    """What it gains where `painted` is drawn, and so is the edge beside what it loses."""
    before = target.cleaned.shape
    drawn = (painted & ~before) | beside(before & ~shape)
    drawn = shape & (drawn if target.drawn is None else drawn | target.drawn)
    is_edited = target.is_skeleton_edited or bool(np.any(skeleton != target.given_skeleton))
    cleaned = replace(target.cleaned, shape=shape)
    changed = replace(target, cleaned=cleaned, given_skeleton=skeleton, drawn=drawn)
    return replace(changed, is_skeleton_edited=is_edited)
