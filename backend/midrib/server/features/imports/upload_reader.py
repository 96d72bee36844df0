"""Opens an upload's files for reading, along with the items that its dataset already has."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.names import normal_path
from midrib.formats.importing.gt_folders import import_notes
from midrib.formats.importing.paths.layout import PathClues
from midrib.formats.importing.paths.naming import ContentDigests, NamedItem
from midrib.formats.importing.pipeline import DecodedItem, ImportPipeline
from midrib.server.features.imports.actions import import_options_for
from midrib.server.features.imports.schemas import PreviewOptions
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item, Upload, UploadBatch, UploadState


@dataclass(frozen=True)
class UploadReader:
    upload: Upload
    dataset: Dataset
    file_count: int
    pipeline: ImportPipeline

    def note_differences(self, item: DecodedItem) -> None:
        """Report where a new item from a GT folder does not fit the dataset's settings."""
        notes = import_notes(item.decoded.targets, self.dataset.structure)
        self.pipeline.report.note(item.loaded.path, *notes)


class ListedUpload(NamedTuple):
    upload: Upload
    dataset: Dataset
    options: PreviewOptions
    listing: FileListing
    file_count: int


@contextmanager
def list_upload(site: Site, upload_id: int, state: UploadState) -> Iterator[ListedUpload | None]:
    """Yield None if the upload is gone, or is in another state."""
    with site.read() as db:
        upload = db.get(Upload, upload_id)
        if upload and upload.state == state:
            dataset, files = db.get_one(Dataset, upload.dataset_id), uploaded_files(db, upload_id)
    if not (upload and upload.state == state):
        yield None
        return
    options = PreviewOptions(**upload.options)
    with FileListing(options.zip_encoding) as listing:
        list_files(site, listing, files)
        yield ListedUpload(upload, dataset, options, listing, len(files))


@contextmanager
def open_upload(site: Site, upload_id: int, state: UploadState) -> Iterator[UploadReader | None]:
    with list_upload(site, upload_id, state) as listed:
        if listed is None:
            yield None
            return
        upload, dataset, options, listing, file_count = listed
        with site.read() as db:
            existing = other_items(db, upload)
        pipeline = ImportPipeline(listing, import_options_for(options, dataset), existing)
        yield UploadReader(upload, dataset, file_count, pipeline)


def list_files(site: Site, listing: FileListing, files: list[tuple[str, ...]]) -> None:
    # A batch that was sent twice, because its reply was lost, counts once.
    for folder, name, digest in dict.fromkeys(files):
        listing.add_file(name, partial(site.storage.open, digest), folder)


def uploaded_files(db: Session, upload_id: int) -> list[tuple[str, ...]]:
    """Return each file's folder, name and digest."""
    batches = select(UploadBatch).filter_by(upload_id=upload_id).order_by(UploadBatch.id)
    return [(batch.folder, *file) for batch in db.scalars(batches) for file in batch.files]


def other_items(db: Session, upload: Upload) -> list[NamedItem]:
    """Leave out the upload's own items, so that a second attempt reports the same as a first."""
    others = select(Item.name, Item.root, Item.imported_split, Item.label, Item.files, Item.clues)
    others = others.add_columns(Item.width, Item.height)
    others = others.where(Item.dataset_id == upload.dataset_id, Item.upload_id != upload.id)
    return [
        NamedItem(
            row.name,
            row.root,
            row.imported_split,
            row.label,
            ContentDigests.of_digests(row.files),
            PathClues.of_stored(row.clues)
            if row.clues
            else PathClues.of_name(normal_path(f"{row.root}/{row.name}")),
            size=(row.width, row.height) if row.width else None,
        )
        for row in db.execute(others.execution_options(yield_per=1000))
    ]
