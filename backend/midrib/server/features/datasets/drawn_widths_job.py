"""The drawn widths job finds what was only drawn in the networks of an earlier version."""

from contextlib import suppress

import numpy as np
from sqlalchemy import or_, select

from midrib.errors import InputError
from midrib.formats.files.pictures import decode_mask
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import read_imported, read_shapes
from midrib.server.core.items.geometry.drawn_targets import drawn_targets
from midrib.server.core.items.geometry.drawn_widths import drawn_columns, update_drawn
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Dataset, Item, Target
from midrib.skeleton.arrays import Mask
from midrib.skeleton.traced.drawing import draw_discs, line_pixels
from midrib.skeleton.traced.segments import segments_of

_MAY_HAVE_DRAWN = or_(
    Item.outlines.is_not(None), Item.repairs.is_not(None), Item.drawn_revision.is_not(None)
)


def find_drawn_widths(job: JobRun[Subject]) -> None:
    query = select(Item.id).filter_by(dataset_id=job.payload.id).where(_MAY_HAVE_DRAWN)
    with job.site.read() as db:
        dataset = db.get_one(Dataset, job.payload.id)
        item_ids = db.scalars(query.order_by(Item.id)).all()
    for done, item_id in enumerate(item_ids):
        job.report(done, len(item_ids))
        with suppress(InputError, FileNotFoundError):  # a damaged file, or an item just deleted
            _find_in_item(job, dataset, item_id)


def _find_in_item(job: JobRun[Subject], dataset: Dataset, item_id: int) -> None:
    site = job.site
    with site.read() as db:
        if (item := db.get(Item, item_id)) is None:
            return
        current = select(Target).filter_by(item_id=item_id, revision=item.revision)
        targets = db.scalars(current.order_by(Target.position)).all()
    if item.drawn_revision:
        with suppress(InputError):  # today's readers may refuse what an earlier one took
            for target, drawn in _drawn_at_default_width(job, dataset, item):
                _store(job, target, drawn)
    if item.stage == "shaped":  # otherwise the axis job is still to come
        for target, shape in zip(targets, read_shapes(site, dataset, item).targets, strict=False):
            _store(job, target, shape.drawn_pixels)


def _drawn_at_default_width(
    job: JobRun[Subject], dataset: Dataset, item: Item
) -> list[tuple[Target, Mask | None]]:
    """For a tracing that was drawn into pixels: the lines for which its file states no radius."""
    decoded = read_imported(job.site.storage, dataset, item)[1]
    size, has_radii = decoded.picture.size, False
    unstated = np.zeros(size[::-1], np.bool_)
    for raw in decoded.targets:
        if raw.tracing is None:
            has_radii = True
            continue
        lines = segments_of(raw.tracing).lines
        is_unstated = np.isnan(line_pixels(lines, unstated_radius=np.nan).radii)
        pixels, radii, _ = line_pixels(lines)
        unstated |= draw_discs(pixels[is_unstated], radii[is_unstated], size)[0]
        has_radii |= not is_unstated.all()
    found = []
    for target in drawn_targets(job.site, item):
        shape = decode_mask(job.site.storage.read(target.shape))
        drawn = shape & unstated if has_radii else shape
        found.append((target, drawn if drawn.any() else None))
    return found


def _store(job: JobRun[Subject], target: Target, drawn: Mask | None) -> None:
    columns = drawn_columns(job.site.storage, target, drawn)
    with job.writing() as db:
        lifecycle.lock_items(db, [target.item_id])
        update_drawn(db, target, columns)
