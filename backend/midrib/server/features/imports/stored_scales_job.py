"""The stored scales job finds what the files of a dataset's older items state of their scale.

Earlier versions read no TIFF calibration. They also kept the size from a tracing or a GT folder
where a person's is kept. A size that equals the one in the item's files is taken to come from them.
"""

from collections import defaultdict
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.names import item_name, name_key
from midrib.formats.files.pictures import is_tiff
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.file_pool import FilePool
from midrib.formats.importing.gt_folders import gt_folder_samples
from midrib.formats.importing.item_scale import with_tracing
from midrib.formats.importing.pixels.calibration import SampleCalibration
from midrib.formats.importing.samples import ImportReport, tracing_roles
from midrib.formats.stored.calibration import Calibration
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.build_targets import read_imported
from midrib.server.core.items.scales import given_scale
from midrib.server.features.imports.upload_reader import uploaded_files
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Upload

_FolderScales = dict[tuple[str, ...], set[Scale]]  # by the parts of an item's name in its folder


def find_stored_scales(job: JobRun[Subject]) -> None:
    site, query = job.site, select(Item.id).filter_by(dataset_id=job.payload.id)
    with site.read() as db:
        dataset = db.get_one(Dataset, job.payload.id)
        ids = db.scalars(query.where(Item.stated_scale.is_(None)).order_by(Item.id)).all()
    folders: dict[int, _FolderScales] = {}  # by upload
    for done, item_id in enumerate(ids):
        job.report(done, len(ids))
        with site.read() as db:
            before = db.get(Item, item_id)
        if before is None:
            continue
        if "outlines" in before.files and before.upload_id not in folders:
            folders[before.upload_id] = _folder_scales(site, before.upload_id)
        stated = _from_folder(before, folders.get(before.upload_id, {}))
        with suppress(InputError, FileNotFoundError):  # a damaged file, or an item just deleted
            stated = stated or _from_files(site.storage, dataset, before)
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


def _from_files(storage: Storage, dataset: Dataset, item: Item) -> Calibration | None:
    pictured, files = None, {role: storage.read(digest) for role, digest in item.files.items()}
    if any(map(is_tiff, files.values())):
        pictured = SampleCalibration(files, []).stated(files, [])
    traced = read_imported(storage, dataset, item)[1].scale if tracing_roles(files) else None
    return with_tracing(pictured, traced, [])


def _from_folder(item: Item, scales: _FolderScales) -> Calibration | None:
    """An import may have put folders before the name that an item had in its GT folder."""
    parts = PurePosixPath(name_key(item.name)).parts
    names = (parts[start:] for start in range(len(parts)))
    found = next((scales[name] for name in names if name in scales), set())
    if len(found) > 1:  # the upload had several GT folders
        found = found & {given_scale(item)}
    return Calibration.of(min(found), "gt_folder") if found and "outlines" in item.files else None


def _folder_scales(site: Site, upload_id: int) -> _FolderScales:
    """An upload keeps its files, and so a GT folder's manifest, until an item of it is deleted."""
    with site.read() as db:
        encoding = db.get_one(Upload, upload_id).options.get("zip_encoding", "utf-8")
        files = uploaded_files(db, upload_id)
    scales = defaultdict(set)
    with suppress(InputError, FileNotFoundError), FileListing(encoding) as listing:
        for folder, name, digest in dict.fromkeys(files):
            listing.add_file(name, partial(site.storage.open, digest), folder)
        for sample in gt_folder_samples(FilePool(listing.entries), ImportReport()):
            if sample.scale and sample.scale.unit != "px" and not sample.is_scale_set_for_item:
                scales[PurePosixPath(name_key(item_name(sample.path))).parts].add(sample.scale)
    return dict(scales)
