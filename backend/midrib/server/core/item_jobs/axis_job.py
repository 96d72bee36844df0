"""The axis job turns an item's files into targets, each with its axis and ladders."""

from sqlalchemy import update

from midrib.formats.files.pictures import for_browsers, open_picture
from midrib.formats.files.thumbnails import encode_preview
from midrib.formats.importing.item_scale import with_tracing
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import make_target, read_shapes
from midrib.server.core.items.geometry.drawn_widths import drawn_columns, update_drawn
from midrib.server.core.items.geometry.earlier_targets import EarlierTargets
from midrib.server.core.items.geometry.item_extras import store_extras
from midrib.server.core.items.geometry.mended_votes import RevisionMapping, transfer_mended_votes
from midrib.server.core.items.geometry.strand_labels import register_strand_labels
from midrib.server.core.items.scales import stated_calibration
from midrib.server.core.items.vote_transfer import transfer_to_same_axes
from midrib.server.core.tasks.reservation import reserve_for_outliner
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, Item, Target


def prepare_item(job: JobRun[Subject]) -> None:
    site, item_id = job.site, job.payload.id
    with site.read() as db:
        before = db.get_one(Item, item_id)
        dataset = db.get_one(Dataset, before.dataset_id)
        earlier = EarlierTargets(site, db, before)
    if before.stage != "preparing" or before.failure:
        return
    storage = site.storage
    uploaded, decoded, shapes = read_shapes(site, dataset, before)
    shapes = register_strand_labels(site, dataset.id, shapes, is_import=not before.revision)
    revision_or_targets = earlier.revision_with(shapes) or [
        earlier.copy_for(shape, position) or make_target(storage, dataset.structure, shape)
        for position, shape in enumerate(shapes)
    ]
    returning = (
        earlier.revisions[revision_or_targets] if isinstance(revision_or_targets, int) else []
    )
    # Of a revision that returns, only the labels and what was drawn may have changed.
    renewed = [
        (target, shape.label, drawn_columns(storage, target, shape.drawn_pixels))
        for target, shape in zip(returning, shapes, strict=False)
    ]
    mapping, old = None, earlier.revisions[before.revision]
    is_mended = bool(before.repairs and before.repairs[-1]["kind"] in ("brush", "fix"))
    # Someone who goes back to their tracing keeps the crossings and labels that they have drafted.
    is_retraced = (
        dataset.structure != "shape" and before.outlines and not (before.repairs or before.votes)
    )
    if (
        (is_mended or is_retraced)
        and isinstance(revision_or_targets, list)
        and len(old) == len(revision_or_targets) > 0
    ):
        mapping = RevisionMapping.between(storage, old, revision_or_targets)
    extras = store_extras(storage, dataset, before, decoded)
    picture, _ = for_browsers(uploaded, is_mask=not dataset.shows_photographs)
    picture_digest = storage.put(picture)
    preview = (
        storage.put(encode_preview(open_picture(picture))) if dataset.shows_photographs else None
    )

    with site.write() as db:
        item = lifecycle.lock_item(db, item_id)
        if _inputs(item) != _inputs(before):
            return  # whatever changed the item has added another job
        item.set_pictures(picture_digest, preview)
        item.width, item.height = decoded.picture.size
        item.set_extras(extras)
        item.is_cleaned = any(s.cleaned.holes_filled or s.cleaned.specks_dropped for s in shapes)
        if stated := with_tracing(stated_calibration(item), decoded.scale, []):
            item.stated_scale = stated.model_dump()
        if dataset.source == "image" and not before.outlines:
            lifecycle.sent_to_outlining(db, item)
            return
        for target, label, columns in renewed:
            db.execute(update(Target).filter_by(id=target.id).values(own_label=label))
            update_drawn(db, target, columns)
        lifecycle.shape_ready(db, item, revision_or_targets)
        if mapping:
            transfer_mended_votes(db, item_id, mapping)
        elif isinstance(revision_or_targets, list) and before.revision:
            transfer_to_same_axes(db, item_id)
        if dataset.outliner_prunes:
            reserve_for_outliner(db, item_id, before.revision, site.settings.lease)


def _inputs(item: Item) -> tuple[object, ...]:
    settings = item.holes, item.foreground, item.masks, item.outlines, item.repairs
    sources = item.drawn_revision, item.files, item.reading_version, item.strands_cross
    return item.stage, item.failure, item.revision, *sources, *settings
