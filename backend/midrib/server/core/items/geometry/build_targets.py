"""Reads an item's shapes with their repairs, and makes a `Target` row from each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from midrib.choices import Source, Structure
from midrib.formats.files.pictures import encode_mask, open_picture
from midrib.formats.importing.options import parse_values
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.samples import RawTarget
from midrib.formats.importing.targets import DecodedSample, read_targets
from midrib.formats.items.target_shape import TargetShape
from midrib.formats.stored.axis import PackedAxis
from midrib.formats.stored.axis_conversion import profile_of, to_stored
from midrib.formats.stored.outlines import read_outlines
from midrib.server.core.items.geometry.apply_repairs import skeleton_key, with_repairs
from midrib.server.core.items.geometry.drawn_targets import drawn_targets, stored_shape
from midrib.server.core.items.geometry.drawn_widths import with_drawn
from midrib.server.core.items.geometry.limb_columns import limb_columns
from midrib.server.core.items.geometry.sketches import sketch_flaws, sketch_target
from midrib.server.site import Site
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, NetworkSummary, Repair, Target
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.shapes.outline import trace_outline


class ItemShapes(NamedTuple):
    picture: bytes
    decoded: DecodedSample
    targets: list[TargetShape]


def read_shapes(
    site: Site, dataset: Dataset, item: Item, *, with_dropped: bool = False
) -> ItemShapes:
    picture, decoded, readers = _read_sources(site, dataset, item)
    kept = [
        with_repairs(read(), source, item.repairs or [])
        for source, read in enumerate(readers)
        if with_dropped or str(source) not in (item.dropped_targets or ())
    ]
    return ItemShapes(picture, decoded, kept)


def read_shape(
    site: Site, dataset: Dataset, item: Item, source: int, repairs: Sequence[Repair]
) -> TargetShape:
    """Reads the target at position `source` in the item's files, with these repairs."""
    _, _, readers = _read_sources(site, dataset, item)
    return with_repairs(readers[source](), source, repairs)


def read_imported(storage: Storage, dataset: Dataset, item: Item) -> tuple[bytes, DecodedSample]:
    """Reads the picture and the annotation that the item came with."""
    files = {role: storage.read(digest) for role, digest in item.files.items()}
    rules = MaskRules(
        item.foreground,
        item.masks,
        parse_values(item.kept_values),
        min_area=item.min_area,
        is_network=dataset.structure != "shape",
        version=item.reading_version,
    )
    return files["picture"], read_targets(files, dataset.source, rules)


def _decode(storage: Storage, dataset: Dataset, item: Item) -> tuple[bytes, DecodedSample]:
    if not item.outlines:
        return read_imported(storage, dataset, item)
    files = {
        "picture": storage.read(item.files["picture"]),
        "outlines": storage.read(item.outlines),
    }
    # Outlines that have replaced some of an item's shapes keep its imported skeletons.
    source: Source = "skeleton" if dataset.source == "skeleton" else "image_and_shape"
    decoded = read_targets(files, source, MaskRules())
    if not (item.is_outlined_by_model or read_outlines(files["outlines"]).marks_drawn):
        decoded.targets = [replace(raw, drawn=raw.shape) for raw in decoded.targets]
    return files["picture"], decoded


def _read_sources(
    site: Site, dataset: Dataset, item: Item
) -> tuple[bytes, DecodedSample, Sequence[Callable[[], TargetShape]]]:
    """Each function gives one target without its repairs, so a fix pays only for its own."""
    if item.drawn_revision:
        picture = site.storage.read(item.files["picture"])
        readers = [partial(stored_shape, site, target) for target in drawn_targets(site, item)]
        return picture, DecodedSample(open_picture(picture)), readers
    picture, decoded = _decode(site.storage, dataset, item)
    readers = [partial(cleaner_of(dataset, item), raw) for raw in decoded.targets]
    return picture, decoded, readers


def cleaner_of(dataset: Dataset, item: Item) -> Callable[[RawTarget], TargetShape]:
    return partial(
        TargetShape.clean,
        holes=item.holes,
        structure=dataset.structure,
        by_width=item.is_cleaned_by_width,
        version=item.reading_version,
        strands_cross=item.strands_cross,
    )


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
    encoded = PackedAxis.of(stored) if network or stored.tracing else stored
    row = Target(
        own_label=target.label,
        shape=storage.put(encode_mask(shape)),
        skeleton_key=skeleton_key(target),
        axis=storage.put(encoded.model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.min_tips} for c in tree.components],
        network=network,
        suggestion=list(choice.tips) if network or target.tracing or target.network else None,
        profile=profile.model_dump(),
        **({"has_limb": False} if network else limb_columns(tree, profile)),
        holes_filled=target.cleaned.holes_filled,
        specks_dropped=target.cleaned.specks_dropped,
        sketch=sketch_target(shape, Skeleton.of(axis, choice)).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[] if is_given else [flaw.model_dump() for flaw in sketch_flaws(shape)],
    )
    return with_drawn(storage, row, target)
