"""The axis job: an item's files become targets, each with its axis and ladders."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from midrib.choices import Source
from midrib.formats.axis_conversion import profile_of, to_stored
from midrib.formats.pictures import decode_mask, encode_mask, for_browsers, open_picture
from midrib.formats.reading.masks import Rules
from midrib.formats.reading.options import parse_values
from midrib.formats.reading.targets import read_targets
from midrib.formats.thumbnails import encode_preview
from midrib.server.jobs.kinds import Subject
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Target
from midrib.server.work import life
from midrib.server.work.leases import reserve_for_outliner
from midrib.server.work.openings import default_opening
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
from midrib_workers.running import Handler, Run
from midrib_workers.sketches import sketch_flaws, sketch_target


def prepare_item(job: Run[Subject]) -> None:
    site, item_id = job.site, job.payload.id
    with site.read() as db:
        seen = db.get_one(Item, item_id)
        dataset = db.get_one(Dataset, seen.dataset_id)
        # The current revision first, even if it has no target.
        revisions: dict[int, list[Target]] = {seen.revision: []} if seen.revision else {}
        own = select(Target).filter_by(item_id=item_id)
        for target in db.scalars(own.order_by(Target.revision.desc(), Target.position)):
            revisions.setdefault(target.revision, []).append(target)
    if seen.state != "preparing":
        return
    storage = site.storage
    files = {role: storage.read(digest) for role, digest in seen.files.items()}
    if seen.outlines:
        files = {"picture": files["picture"], "outlines": storage.read(seen.outlines)}
    source = "image_and_shape" if seen.outlines else dataset.source
    rules = Rules(seen.foreground, seen.masks, parse_values(seen.kept_values))
    reading = read_targets(files, source, rules)
    cleaned = [clean_shape(target.shape, seen.holes) for target in reading.targets]
    for repair in seen.repairs or []:
        if (position := repair["target"]) < len(cleaned):
            cleaned[position] = without_flaw(cleaned[position], repair["kind"], *repair["point"])
    labels = [raw.label or seen.label for raw in reading.targets]
    same = (n for n, own in revisions.items() if _are_the_same(storage, own, labels, cleaned))
    shape = next(same, None) or [
        _make_target(storage, dataset.source, label, own, raw.skeleton)
        for raw, label, own in zip(reading.targets, labels, cleaned, strict=True)
    ]
    picture, picture_type = for_browsers(files["picture"])
    shown = storage.put(picture)
    preview = (
        storage.put(encode_preview(open_picture(picture))) if dataset.shows_photographs else None
    )

    with site.write() as db:
        item = life.lock_item(db, item_id)
        if _inputs(item) != _inputs(seen):
            return  # whatever changed it has a job of its own
        item.picture, item.picture_type, item.preview = shown, picture_type, preview
        item.width, item.height = reading.picture.size
        item.is_cleaned = any(own.holes_filled or own.specks_dropped for own in cleaned)
        if source == "image":
            life.sent_to_outlining(db, item)
            return
        for target in shape if isinstance(shape, list) else []:
            target.label = target.label or item.label  # which an upload may just have set
        life.shape_ready(db, item, shape)
        if dataset.outliner_prunes:
            reserve_for_outliner(db, item_id, seen.revision, site.settings.lease)


def _inputs(item: Item) -> tuple[object, ...]:
    settings = item.holes, item.foreground, item.masks, item.outlines, item.repairs
    return item.state, item.revision, *settings


def _are_the_same(
    storage: Storage, targets: Sequence[Target], labels: list[str], cleaned: Sequence[Cleaned]
) -> bool:
    return [target.label for target in targets] == labels and all(
        np.array_equal(decode_mask(storage.read(target.shape)), own.shape)
        for target, own in zip(targets, cleaned, strict=True)
    )


def _make_target(
    storage: Storage, source: Source, label: str, cleaned: Cleaned, given: Mask | None
) -> Target:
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
    profile = profile_of(axis, autoske)
    best = Skeleton(axis, default_opening(profile, source, extra_tips=0))
    return Target(
        label=label,
        shape=storage.put(encode_mask(cleaned.shape)),
        axis=storage.put(stored.model_dump_json().encode()),
        tip_groups=[{"tips": list(c.tips), "fewest": c.fewest} for c in tree.components],
        profile=profile.model_dump(),
        holes_filled=cleaned.holes_filled,
        specks_dropped=cleaned.specks_dropped,
        sketch=sketch_target(cleaned.shape, best).model_dump(),
        # An imported skeleton does not follow its shape, so a repair would not mend it.
        flaws=[flaw.model_dump() for flaw in sketch_flaws(cleaned.shape)] if given is None else [],
    )


HANDLER = Handler(prepare_item)
