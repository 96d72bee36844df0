"""Reads an item's shapes with their repairs, and makes a `Target` row from each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from midrib.choices import Structure
from midrib.errors import InputError
from midrib.formats.files.pictures import encode_mask
from midrib.formats.importing.options import parse_values
from midrib.formats.importing.pixels.masks import MaskRules
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import profile_of, to_stored
from midrib.server.core.items.geometry.sketches import sketch_flaws, sketch_target
from midrib.server.core.items.mending import Stroke
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, NetworkSummary, Repair, Target
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes.brush import apply_brush, with_centre_line
from midrib.skeleton.shapes.cleaning import without_flaw
from midrib.skeleton.shapes.outline import trace_outline


class ItemShapes(NamedTuple):
    picture: bytes
    decoded: DecodedSample
    targets: list[TargetShape]


def read_shapes(storage: Storage, dataset: Dataset, item: Item) -> ItemShapes:
    files = {role: storage.read(digest) for role, digest in item.files.items()}
    if item.outlines:
        files = {"picture": files["picture"], "outlines": storage.read(item.outlines)}
    source = "image_and_shape" if item.outlines else dataset.source
    rules = MaskRules(item.foreground, item.masks, parse_values(item.kept_values))
    decoded = read_targets(files, source, rules)
    targets = [
        TargetShape.clean(raw, item.holes, dataset.structure, by_width=item.is_cleaned_by_width)
        for raw in decoded.targets
    ]
    for repair in item.repairs or []:
        if (position := repair["target"]) < len(targets):
            targets[position] = _apply_repair(targets[position], repair)
    kept = [
        target
        for position, target in enumerate(targets)
        if str(position) not in (item.dropped_targets or ())
    ]
    return ItemShapes(files["picture"], decoded, kept)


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


def _apply_repair(target: TargetShape, repair: Repair) -> TargetShape:
    if repair["kind"] == "brush":
        return apply_strokes(target, [Stroke(**fields) for fields in repair["strokes"]])
    return replace(target, cleaned=without_flaw(target.cleaned, repair["kind"], *repair["point"]))


def make_target(storage: Storage, structure: Structure, target: TargetShape) -> Target:
    framed, ladders, (axis, choice, doubts) = target.prepare(structure)
    shape, tree, is_given = target.cleaned.shape, AxisTree(axis), target.given_skeleton is not None
    stored = to_stored(axis, trace_outline(framed), ladders)
    stored.is_imported = is_given
    network = None
    if structure != "shape":
        network = NetworkSummary(
            segment_count=len(axis.ends),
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
        profile=profile_of(axis, ladders["autoske"]).model_dump(),
        holes_filled=target.cleaned.holes_filled,
        specks_dropped=target.cleaned.specks_dropped,
        sketch=sketch_target(shape, Skeleton(axis, choice.tips, choice.cuts)).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[] if is_given else [flaw.model_dump() for flaw in sketch_flaws(shape)],
    )
