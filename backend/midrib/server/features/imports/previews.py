"""An upload that waits for a manager to confirm it."""

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from midrib.choices import Source
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.features.imports.actions import (
    count_files,
    import_options_for,
    start_import,
    start_preview,
)
from midrib.server.features.imports.jobs import PREVIEW
from midrib.server.features.imports.schemas import PreviewOptions, PreviewView
from midrib.server.store.tables import UNCONFIRMED, Dataset, Item, Upload, UploadBatch


def view_preview(db: Session, upload: Upload) -> PreviewView:
    facts = {name: getattr(upload, name) for name in PreviewView.model_fields.keys() - {"files"}}
    return PreviewView(**facts, files=count_files(db, upload.id))


def change_options(db: Session, upload: Upload, options: PreviewOptions) -> None:
    dataset = _hold(db, upload)
    _check_source(db, dataset, options.source)
    import_options_for(options, dataset)
    upload.options = options.model_dump() | {"preview": True}
    start_preview(db, upload)


def confirm(db: Session, upload: Upload) -> None:
    dataset, options = _hold(db, upload), PreviewOptions(**upload.options)
    _check_source(db, dataset, options.source)
    import_options_for(options, dataset)  # another upload may have changed the dataset's source
    dataset.source = options.source or dataset.source
    PREVIEW.cancel(db, upload.id)
    start_import(db, upload)


def discard(db: Session, upload: Upload) -> None:
    _hold(db, upload)
    PREVIEW.cancel(db, upload.id)
    db.execute(delete(UploadBatch).filter_by(upload_id=upload.id))
    db.delete(upload)
    sweep_soon(db)


def _hold(db: Session, upload: Upload) -> Dataset:
    """In the order in which an import locks them."""
    lock = {"key_share": True}
    dataset = db.get_one(Dataset, upload.dataset_id, with_for_update=lock, populate_existing=True)
    held = db.get(Upload, upload.id, with_for_update=lock, populate_existing=True)
    if held is None or held.state not in UNCONFIRMED:
        raise ConflictError("This upload is not waiting to be confirmed.")
    return dataset


def _check_source(db: Session, dataset: Dataset, source: Source | None) -> None:
    if source in (None, dataset.source):
        return
    has_items = exists().where(Item.dataset_id == dataset.id)
    is_importing = exists().where(Upload.dataset_id == dataset.id, Upload.state == "running")
    if db.scalar(select(has_items | is_importing)):
        raise ConflictError("The dataset has items of another kind. Make a new one for these.")
    if dataset.is_study and source == "image":
        raise InvalidError("A study needs shapes. Outline the photographs in a dataset first.")
