"""Groups a dataset's items whose pictures are the same, or nearly so."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, select

from midrib.choices import Split
from midrib.errors import InputError
from midrib.evaluation.duplicates import (
    MIN_PHOTOGRAPH_SIMILARITY,
    MIN_SHAPE_SIMILARITY,
    fingerprint_of,
    group_duplicates,
)
from midrib.formats.files.pictures import open_photograph
from midrib.server.core.items import lifecycle
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Dataset, Fingerprint, Item


class GroupedItem(NamedTuple):
    id: int
    name: str
    split: Split | None
    is_set_aside: bool
    picture: str
    fingerprint: bytes  # empty if its picture cannot be read
    group: int


def group_items_by_picture(
    job: JobRun[Any], dataset_id: int, *which: ColumnElement[bool], compares: bool = True
) -> list[GroupedItem]:
    """Unless it `compares` them, which is slow for many, only copies of one file form a group."""
    site = job.site
    found = select(Item.id, Item.name, Item.split, Item.is_set_aside, Item.files, Item.picture)
    found = found.add_columns(Fingerprint.cells).outerjoin(Fingerprint).where(*which)
    with site.read() as db:
        least = (
            MIN_PHOTOGRAPH_SIMILARITY
            if db.get_one(Dataset, dataset_id).shows_photographs
            else MIN_SHAPE_SIMILARITY
        )
        rows = execute_core(db, found.where(Item.dataset_id == dataset_id).order_by(Item.id)).all()
    # Items that have the same file share the fingerprint of the first of them.
    firsts = {row.files["picture"]: row for row in reversed(rows)}
    cells = {row.id: b64decode(row.cells) for row in firsts.values() if row.cells is not None}
    new = [row for row in firsts.values() if row.cells is None]
    for start in range(0, len(new), lifecycle.SMALL_CHUNK):
        cells |= _fingerprint(site, new[start : start + lifecycle.SMALL_CHUNK])
        job.phase(0, 0.5)(start, len(new))
    fingerprints = [cells[row.id] for row in firsts.values()]
    numbers: Sequence[int] = range(len(firsts))
    if compares:
        numbers = group_duplicates(fingerprints, least, job.phase(0.5, 0.9))
    groups = dict(zip(firsts, zip(fingerprints, numbers, strict=True), strict=True))
    return [
        GroupedItem(row.id, row.name, row.split, row.is_set_aside, picture, *groups[picture])
        for row in rows
        for picture in [row.files["picture"]]
    ]


def _fingerprint(site: Site, rows: list[Row[*tuple[Any, ...]]]) -> dict[int, bytes]:
    cells = {}
    for row in rows:
        try:
            picture = open_photograph(site.storage.read(row.picture or row.files["picture"]))
            cells[row.id] = fingerprint_of(picture)
        except (InputError, FileNotFoundError):  # it has failed, or has just been deleted
            cells[row.id] = b""
    with site.write() as db:
        lifecycle.lock_items(db, cells.keys())
        lacking = select(Item.id).outerjoin(Fingerprint).where(Fingerprint.id.is_(None))
        for item_id in db.scalars(lacking.where(Item.id.in_(cells))).all():
            db.add(Fingerprint(item_id=item_id, cells=b64encode(cells[item_id]).decode()))
    return cells
