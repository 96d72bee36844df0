"""The axis job: an item's files become targets, each with its axis and ladders."""

from collections.abc import Sequence

import numpy as np

from midrib.formats.axis_conversion import profile_of, to_stored
from midrib.formats.pictures import encode_mask, for_browsers, open_picture, read_shape
from midrib.formats.reading.targets import read_targets
from midrib.formats.thumbnails import encode_preview
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import send_to_outlining, targets_of
from midrib.server.items.states import lock_item, settle, start_revision
from midrib.server.items.tables import Item, Target
from midrib.server.site import Site
from midrib.server.storage import Storage
from midrib.server.tasks.queue import reserve_for_outliner
from midrib.skeleton.analysis import analyse
from midrib.skeleton.arrays import Mask
from midrib.skeleton.autoske import autoske_ladder
from midrib.skeleton.cleaning import Cleaned, clean_shape, without_flaw
from midrib.skeleton.given import axis_of_skeleton
from midrib.skeleton.medial import survey_shape
from midrib.skeleton.methods import all_ladders
from midrib.skeleton.outline import trace_outline
from midrib.skeleton.pixels import Skeleton
from midrib.skeleton.tree import Tree
from midrib_workers.running import Handler
from midrib_workers.sketches import sketch_flaws, sketch_target


def prepare_item(site: Site, item_id: int) -> None:
    with site.read() as db:
        seen = db.get_one(Item, item_id)
        dataset, before = (
            db.get_one(Dataset, seen.dataset_id),
            targets_of(db, item_id, seen.revision),
        )
    if seen.state != "preparing":
        return
    storage = site.storage
    files = {role: storage.read(digest) for role, digest in seen.files.items()}
    if seen.outlines:
        files = {"picture": files["picture"], "outlines": storage.read(seen.outlines)}
    source = "image_and_shape" if seen.outlines else dataset.source
    reading = read_targets(files, source, seen.foreground, seen.masks)
    cleaned = [clean_shape(target.shape, seen.holes) for target in reading.targets]
    for repair in seen.repairs or []:
        if (position := repair["target"]) < len(cleaned):
            cleaned[position] = without_flaw(cleaned[position], repair["kind"], *repair["point"])
    labels = [raw.label or seen.label for raw in reading.targets]
    is_changed = seen.revision == 0 or not _are_the_same(storage, before, labels, cleaned)
    targets = [
        _make_target(storage, label, own, raw.skeleton)
        for raw, label, own in zip(reading.targets, labels, cleaned, strict=True)
        if is_changed
    ]
    picture, picture_type = for_browsers(files["picture"])
    shown = storage.put(picture)
    preview = (
        storage.put(encode_preview(open_picture(picture))) if dataset.shows_photographs else None
    )

    with site.write() as db:
        item = lock_item(db, item_id)
        if _inputs(item) != _inputs(seen):
            return  # whatever changed it has a job of its own
        item.picture, item.picture_type, item.preview = shown, picture_type, preview
        item.width, item.height = reading.picture.size
        if source == "image":
            send_to_outlining(db, item)
            return
        if is_changed:
            start_revision(db, item)
        for position, target in enumerate(targets):
            target.item_id, target.revision, target.position = item.id, item.revision, position
            db.add(target)
        item.state, item.target_count = "open", len(cleaned)
        item.is_cleaned = any(own.holes_filled or own.specks_dropped for own in cleaned)
        dataset = db.get_one(Dataset, item.dataset_id)
        settle(db, item, dataset)
        if targets and dataset.outliner_prunes:
            reserve_for_outliner(db, item, site.settings.lease)


def _inputs(item: Item) -> tuple[object, ...]:
    settings = item.holes, item.foreground, item.masks, item.outlines, item.repairs
    return item.state, item.revision, *settings


def _are_the_same(
    storage: Storage, targets: Sequence[Target], labels: list[str], cleaned: Sequence[Cleaned]
) -> bool:
    return [target.label for target in targets] == labels and all(
        np.array_equal(read_shape(storage.read(target.shape), "light"), own.shape)
        for target, own in zip(targets, cleaned, strict=True)
    )


def _make_target(storage: Storage, label: str, cleaned: Cleaned, given: Mask | None) -> Target:
    if given is None:
        analysis = analyse(cleaned.shape)
        axis, tree = analysis.axis, analysis.tree
        autoske = analysis.autoske
        stored = to_stored(axis, trace_outline(analysis.survey), all_ladders(analysis))
    else:
        # DCE and BPR need tips on the boundary, which an imported skeleton may not have.
        axis = axis_of_skeleton(cleaned.shape, given)
        tree, outline = Tree(axis), trace_outline(survey_shape(cleaned.shape))
        autoske = autoske_ladder(axis)
        stored = to_stored(axis, outline, {"autoske": autoske})
        stored.is_imported = True
    return Target(
        label=label,
        shape=storage.put(encode_mask(cleaned.shape)),
        axis=storage.put(stored.model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.fewest} for c in tree.components],
        profile=profile_of(axis, autoske).model_dump(),
        holes_filled=cleaned.holes_filled,
        specks_dropped=cleaned.specks_dropped,
        sketch=sketch_target(cleaned.shape, Skeleton(axis, stored.suggest(0))).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[flaw.model_dump() for flaw in sketch_flaws(cleaned.shape)] if given is None else [],
    )


HANDLER = Handler.singly(prepare_item)
