"""From an item's files and repairs to its shapes, and from each shape to a target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from midrib.choices import Structure
from midrib.errors import InputError
from midrib.formats.files.pictures import encode_mask
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.importing.options import parse_values
from midrib.formats.importing.pixels.masks import MaskRules
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import profile_of, to_stored
from midrib.server.core.items.geometry.sketches import sketch_flaws, sketch_target
from midrib.server.core.items.mending import Stroke
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, NetworkSummary, Repair, Target
from midrib.skeleton.arrays import Mask
from midrib.skeleton.axis.from_skeleton import depths_in
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.network.traced_strand import TracedStrand
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes.brush import apply_brush, with_centre_line
from midrib.skeleton.shapes.cleaning import CleanedShape, clean_shape, without_flaw
from midrib.skeleton.shapes.outline import trace_outline
from midrib.skeleton.target_axis import PreparedTarget, prepare_decided_target, prepare_target


@dataclass(frozen=True)
class TargetShape:
    label: str
    cleaned: CleanedShape
    given: Mask | None  # an imported skeleton
    traced: Sequence[TracedStrand]
    network: NetworkRecord | None = None  # as it was downloaded; `given` starts as its whole axis

    def opened(self, structure: Structure) -> PreparedTarget:
        shape = self.cleaned.shape
        if self.network is None or self.given is None:
            return prepare_target(shape, structure, self.given, self.traced)
        mended = None if np.array_equal(self.given, self.network.mask(shape)) else self.given
        axis = self.network.axis(depths_in(shape))
        return prepare_decided_target(shape, structure, axis, self.network.choice, mended)

    def mended(self, strokes: Sequence[Stroke]) -> "TargetShape":
        shape, given = self.cleaned.shape, self.given
        for own in strokes:
            shape = apply_brush(shape, own.points, own.radius, erases=own.erases)
            if given is not None and own.erases:
                given = apply_brush(given, own.points, own.radius, erases=True)
            elif given is not None:
                given = with_centre_line(given, own.points)
        if not (shape.any() and (given is None or given.any())):
            raise InputError("The brush erases all of a target. Undo the repairs, or erase less.")
        return replace(self, cleaned=replace(self.cleaned, shape=shape), given=given)

    def repaired(self, repair: Repair) -> "TargetShape":
        if repair["kind"] == "brush":
            return self.mended([Stroke(**own) for own in repair["strokes"]])
        return replace(self, cleaned=without_flaw(self.cleaned, repair["kind"], *repair["point"]))


class ItemShapes(NamedTuple):
    picture: bytes
    reading: DecodedSample
    targets: list[TargetShape]


def read_shapes(storage: Storage, dataset: Dataset, item: Item) -> ItemShapes:
    files = {role: storage.read(digest) for role, digest in item.files.items()}
    if item.outlines:
        files = {"picture": files["picture"], "outlines": storage.read(item.outlines)}
    source = "image_and_shape" if item.outlines else dataset.source
    rules = MaskRules(item.foreground, item.masks, parse_values(item.kept_values))
    reading = read_targets(files, source, rules)
    targets = [
        TargetShape(
            raw.label,
            clean_shape(raw.shape, item.holes, by_width=item.is_cleaned_by_width),
            network.mask(raw.shape) if network else raw.skeleton,
            raw.tracing,
            network,
        )
        for raw in reading.targets
        for network in [None if dataset.structure == "shape" else raw.network]
    ]
    for repair in item.repairs or []:
        if (position := repair["target"]) < len(targets):
            targets[position] = targets[position].repaired(repair)
    kept = [own for at, own in enumerate(targets) if str(at) not in (item.dropped_targets or ())]
    return ItemShapes(files["picture"], reading, kept)


def make_target(storage: Storage, structure: Structure, shaped: TargetShape) -> Target:
    survey, ladders, (axis, choice, doubts) = shaped.opened(structure)
    shape, tree, is_given = shaped.cleaned.shape, AxisTree(axis), shaped.given is not None
    stored = to_stored(axis, trace_outline(survey), ladders)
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
        own_label=shaped.label,
        shape=storage.put(encode_mask(shape)),
        axis=storage.put((PackedAxis.of(stored) if network else stored).model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.min_tips} for c in tree.components],
        network=network,
        suggestion=list(choice.tips) if network or shaped.traced else None,
        profile=profile_of(axis, ladders["autoske"]).model_dump(),
        holes_filled=shaped.cleaned.holes_filled,
        specks_dropped=shaped.cleaned.specks_dropped,
        sketch=sketch_target(shape, Skeleton(axis, choice.tips, choice.cuts)).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[] if is_given else [flaw.model_dump() for flaw in sketch_flaws(shape)],
    )
