"""The stored scales job finds what the files of a dataset's older items state of their scale.

Earlier versions read no TIFF calibration. They also kept the size from a tracing or a GT folder
where a person's is kept. A size that equals the one in the item's files is taken to come from them.
"""

from contextlib import suppress
from itertools import groupby

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.files.pictures import is_tiff
from midrib.formats.importing.item_scale import with_tracing
from midrib.formats.importing.pixels.calibration import SampleCalibration, picture_roles
from midrib.formats.importing.samples import tracing_roles
from midrib.formats.stored.calibration import Calibration
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import read_imported
from midrib.server.core.items.scales import given_scale
from midrib.server.features.imports.uploaded_scales import UploadedScales
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item

_SIGNATURE_BYTES = 4


def find_stored_scales(job: JobRun[Subject]) -> None:
    query = select(Item.upload_id, Item.id).filter_by(dataset_id=job.payload.id)
    with job.site.read() as db:
        dataset = db.get_one(Dataset, job.payload.id)
        rows = sorted(db.execute(query.where(Item.stated_scale.is_(None))))
    for upload_id, its_rows in groupby(enumerate(rows), key=lambda each: each[1][0]):
        with UploadedScales(job.site, upload_id) as upload:
            for done, (_, item_id) in its_rows:
                job.report(done, len(rows))
                _find_scale(job, dataset, upload, item_id)


def _find_scale(
    job: JobRun[Subject], dataset: Dataset, upload: UploadedScales, item_id: int
) -> None:
    with job.site.read() as db:
        if (before := db.get(Item, item_id)) is None:
            return
    stated = upload.in_gt_folder(before)
    with suppress(InputError, FileNotFoundError):  # a damaged file, or an item just deleted
        stated = stated or _from_files(job.site.storage, dataset, upload, before)
    if stated:
        with job.writing() as db:
            lifecycle.lock_items(db, [item_id])
            if item := db.get(Item, item_id):
                _set_stated(item, stated)


def _set_stated(item: Item, stated: Calibration) -> None:
    given = given_scale(item)
    # A size that equals a TIFF's was typed by a person, since nothing read it from there.
    if (
        stated.origin in ("tracing", "gt_folder")
        and given
        and given.agrees_with(stated.scale, 1e-9)
    ):
        item.pixel_size, item.pixel_height, item.unit = None, None, "px"
    elif item.drawn_revision and any(role.startswith("swc") for role in item.files):
        return  # it may have been drawn at another size, so it gains the scale when it is reread
    item.stated_scale = stated.model_dump()


def _from_files(
    storage: Storage, dataset: Dataset, upload: UploadedScales, item: Item
) -> Calibration | None:
    if not _may_state_scale(storage, upload, item):
        return None
    files = {role: storage.read(digest) for role, digest in item.files.items()}
    pictured = SampleCalibration(files, []).stated(files, [])
    with suppress(InputError, FileNotFoundError):
        pictured = pictured or upload.in_tiff(item, files)
    traced = read_imported(storage, dataset, item)[1].scale if tracing_roles(files) else None
    return with_tracing(pictured, traced, [])


def _may_state_scale(storage: Storage, upload: UploadedScales, item: Item) -> bool:
    """Only tracings and TIFFs can. It reads no more of a picture than its first bytes."""
    unread = dict.fromkeys(item.files, b"")
    return bool(tracing_roles(unread) or upload.tiffs_of(item)) or any(
        is_tiff(storage.read_range(item.files[role], 0, _SIGNATURE_BYTES))
        for role in picture_roles(unread)
    )
