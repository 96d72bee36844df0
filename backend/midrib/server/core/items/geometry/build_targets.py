"""Reads an item's shapes with their repairs, and makes a `Target` row from each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from midrib.choices import FixTool, Structure
from midrib.errors import InputError
from midrib.formats.files.pictures import encode_mask
from midrib.formats.importing.options import parse_values
from midrib.formats.importing.pixels.masks import MaskRules
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import profile_of, to_stored
from midrib.server.core.items.geometry.limb_columns import limb_columns
from midrib.server.core.items.geometry.sketches import sketch_flaws, sketch_target
from midrib.server.core.items.mending import FixStroke, Stroke, read_fix_strokes
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, NetworkSummary, Repair, Target
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes import fixes
from midrib.skeleton.shapes.brush import apply_brush, with_centre_line
from midrib.skeleton.shapes.cleaning import without_flaw
from midrib.skeleton.shapes.outline import trace_outline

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


class ItemShapes(NamedTuple):
    picture: bytes
    decoded: DecodedSample
    targets: list[TargetShape]


def read_shapes(storage: Storage, dataset: Dataset, item: Item) -> ItemShapes:
    picture, decoded = _decode(storage, dataset, item)
    kept = [
        _repaired(decoded, position, dataset, item, item.repairs or [])
        for position in range(len(decoded.targets))
        if str(position) not in (item.dropped_targets or ())
    ]
    return ItemShapes(picture, decoded, kept)


def read_shape(
    storage: Storage, dataset: Dataset, item: Item, source: int, repairs: Sequence[Repair]
) -> TargetShape:
    """Reads the target at position `source` in the item's files, with these repairs."""
    return _repaired(_decode(storage, dataset, item)[1], source, dataset, item, repairs)


def read_imported(storage: Storage, dataset: Dataset, item: Item) -> tuple[bytes, DecodedSample]:
    """Reads the picture and the annotation that the item came with."""
    files = {role: storage.read(digest) for role, digest in item.files.items()}
    values = parse_values(item.kept_values)
    rules = MaskRules(item.foreground, item.masks, values, min_area=item.min_area)
    return files["picture"], read_targets(files, dataset.source, rules)


def _decode(storage: Storage, dataset: Dataset, item: Item) -> tuple[bytes, DecodedSample]:
    if not item.outlines:
        return read_imported(storage, dataset, item)
    files = {
        "picture": storage.read(item.files["picture"]),
        "outlines": storage.read(item.outlines),
    }
    return files["picture"], read_targets(files, "image_and_shape", MaskRules())


def _repaired(
    decoded: DecodedSample, source: int, dataset: Dataset, item: Item, repairs: Sequence[Repair]
) -> TargetShape:
    raw, by_width = decoded.targets[source], item.is_cleaned_by_width
    target = TargetShape.clean(raw, item.holes, dataset.structure, by_width=by_width)
    for repair in repairs:
        if repair["target"] == source:
            target = _apply_repair(target, repair)
    return target


def apply_strokes(target: TargetShape, strokes: Sequence[Stroke]) -> TargetShape:
    """Paint the strokes on the target's shape, and on any skeleton that was imported with it."""
    shape, skeleton = target.cleaned.shape, target.given_skeleton
    for stroke in strokes:
        shape = apply_brush(shape, stroke.points, stroke.radius, erases=stroke.erases)
        if skeleton is not None and stroke.erases:
            skeleton = apply_brush(skeleton, stroke.points, stroke.radius, erases=True)
        elif skeleton is not None:
            skeleton = with_centre_line(skeleton, stroke.points)
    if not (shape.any() and (skeleton is None or skeleton.any())):
        raise InputError("The brush erases all of a target. Undo the repairs, or erase less.")
    return replace(target, cleaned=replace(target.cleaned, shape=shape), given_skeleton=skeleton)


def apply_fix_stroke(target: TargetShape, stroke: FixStroke) -> TargetShape:
    """Raises `InputError` if the stroke would change nothing, or leave nothing."""
    before, skeleton = target.cleaned.shape, target.given_skeleton
    shape = _FIX_TOOLS[stroke.tool](before, stroke.points, stroke.radius)
    if np.array_equal(shape, before):
        raise InputError(_NOTHING_TO_FIX[stroke.tool])
    if skeleton is not None:
        skeleton = skeleton & (shape | ~before)
        if stroke.tool == "bridge":
            skeleton = fixes.with_bridge_line(skeleton, before, stroke.points)
    if not (shape.any() and (skeleton is None or skeleton.any())):
        raise InputError("That would leave nothing of the shape. Mark it as unusable instead.")
    return replace(target, cleaned=replace(target.cleaned, shape=shape), given_skeleton=skeleton)


def apply_stored_fix(target: TargetShape, strokes: Sequence[FixStroke]) -> TargetShape:
    """With other cleaning a stroke may have lost its point, and is then passed over."""
    for stroke in strokes:
        with suppress(InputError):
            target = apply_fix_stroke(target, stroke)
    return target


def _apply_repair(target: TargetShape, repair: Repair) -> TargetShape:
    if repair["kind"] == "fix":
        return apply_stored_fix(target, read_fix_strokes(repair["strokes"]))
    if repair["kind"] == "brush":
        return apply_strokes(target, [Stroke(**fields) for fields in repair["strokes"]])
    return replace(target, cleaned=without_flaw(target.cleaned, repair["kind"], *repair["point"]))


def make_target(storage: Storage, structure: Structure, target: TargetShape) -> Target:
    framed, ladders, (axis, choice, doubts) = target.prepare(structure)
    shape, tree, is_given = target.cleaned.shape, AxisTree(axis), target.given_skeleton is not None
    stored = to_stored(axis, trace_outline(framed), ladders)
    stored.is_imported = is_given
    network, profile = None, profile_of(axis, ladders["autoske"])
    if structure != "shape":
        network = NetworkSummary(
            segment_count=len(axis.ends),
            node_count=len(axis.nodes),
            loops=tree.loop_segments,
            markup=choice.markup,
            doubts=doubts,
        )
    return Target(
        own_label=target.label,
        shape=storage.put(encode_mask(shape)),
        axis=storage.put((PackedAxis.of(stored) if network else stored).model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.min_tips} for c in tree.components],
        network=network,
        suggestion=list(choice.tips) if network or target.tracing else None,
        profile=profile.model_dump(),
        **({"has_limb": False} if network else limb_columns(tree, profile)),
        holes_filled=target.cleaned.holes_filled,
        specks_dropped=target.cleaned.specks_dropped,
        sketch=sketch_target(
            shape, Skeleton(axis, choice.tips, choice.cuts, choice.roots)
        ).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[] if is_given else [flaw.model_dump() for flaw in sketch_flaws(shape)],
    )
