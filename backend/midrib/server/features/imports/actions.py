"""Receives an upload, and starts, confirms or discards its preview and its import."""

from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from midrib.choices import Source, default_masks
from midrib.formats.files.names import check_name_encoding
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.paths.patterns import Pattern
from midrib.formats.stored.preview import read_preview
from midrib.limits import MAX_FILES
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.scales import given_scale
from midrib.server.features.imports.jobs import ATTACH, ATTACH_PREVIEW, IMPORT, PREVIEW
from midrib.server.features.imports.schemas import PreviewOptions, PreviewView, UploadForm
from midrib.server.jobs.kinds import subjects
from midrib.server.site import Site
from midrib.server.store.storage import StoredFiles
from midrib.server.store.tables import UNCONFIRMED, Attachment, Dataset, Item, Upload, UploadBatch


def managed_upload(db: Session, user: Identity, upload_id: int) -> Upload:
    upload = db.get(Upload, upload_id)
    managed_dataset(db, user, upload.dataset_id if upload else None)
    return db.get_one(Upload, upload_id)


def import_options_for(given: PreviewOptions, dataset: Dataset) -> ImportOptions:
    """Combine the upload's options with the dataset's, and refuse those that make no sense."""
    check_name_encoding(given.zip_encoding)
    names = ("source", "foreground", "masks", "structure")
    defaults = {name: getattr(dataset, name) for name in names}
    defaults["scale"] = given_scale(dataset)
    defaults["is_masks_implied"] = not given.masks and dataset.masks == default_masks(
        dataset.structure
    )
    chosen = given.model_dump(exclude={"zip_encoding", "use", "threshold"}, exclude_none=True)
    if given.use != "items":  # its patterns pair files with items, and either may stand alone
        for pattern in filter(None, (chosen.pop("pictures"), chosen.pop("annotations"))):
            Pattern(pattern)
        chosen.pop("source", None)
    if given.use == "proposals" and dataset.is_study:
        raise InvalidError("Nobody outlines in a study, so it takes no proposals.")
    return ImportOptions(**(defaults | chosen))


def create_upload(site: Site, dataset_id: int, files: StoredFiles, form: UploadForm) -> Upload:
    options = form.model_dump(exclude={"more", "folder"})
    with site.write() as db:
        import_options_for(PreviewOptions(**options), db.get_one(Dataset, dataset_id))
        upload = Upload(dataset_id=dataset_id, options=options)
        db.add(upload)
        db.flush()
        _add_batch(db, upload, files, form)
    return upload


def add_files(site: Site, upload_id: int, files: StoredFiles, form: UploadForm) -> Upload:
    with site.write() as db:
        upload = db.get(Upload, upload_id, with_for_update={"key_share": True})
        if upload is None or upload.state not in ("receiving", *UNCONFIRMED):
            raise ConflictError("This upload is complete. Start another.")
        _add_batch(db, upload, files, form)
    return upload


def count_files(db: Session, upload_id: int) -> int:
    return db.scalar(select(func.sum(UploadBatch.count)).filter_by(upload_id=upload_id)) or 0


def _add_batch(db: Session, upload: Upload, files: StoredFiles, form: UploadForm) -> None:
    if count_files(db, upload.id) + len(files) > MAX_FILES:
        raise InvalidError(f"That goes over the limit of {MAX_FILES:,} files in an upload.")
    db.add(UploadBatch(upload_id=upload.id, count=len(files), files=files, folder=form.folder))
    if not form.more:
        (start_preview if upload.options.get("preview") else start_import)(db, upload)


def start_preview(db: Session, upload: Upload) -> None:
    _cancel_preview(db, upload)
    db.execute(delete(Attachment).filter_by(upload_id=upload.id))
    upload.state, upload.failure, upload.preview = "previewing", None, None
    (PREVIEW if upload.use == "items" else ATTACH_PREVIEW).add(db, subjects([upload.id]))


def _cancel_preview(db: Session, upload: Upload) -> None:
    for kind in (PREVIEW, ATTACH_PREVIEW):
        kind.cancel(db, upload.id)


def lock_if_as_read(db: Session, as_read: Upload, file_count: int) -> Upload | None:
    """For a preview's job. If the upload has changed meanwhile, that has added another job."""
    upload = db.get(Upload, as_read.id, with_for_update={"key_share": True})
    inputs = upload and (upload.state, upload.options, count_files(db, upload.id))
    return upload if inputs == ("previewing", as_read.options, file_count) else None


def start_import(db: Session, upload: Upload) -> None:
    upload.state, upload.failure, upload.preview = "running", None, None
    (IMPORT if upload.use == "items" else ATTACH).add(db, subjects([upload.id]))


def view_preview(db: Session, upload: Upload) -> PreviewView:
    return PreviewView(
        dataset_id=upload.dataset_id,
        state=upload.state,
        failure=upload.failure,
        files=count_files(db, upload.id),
        options=PreviewOptions(**upload.options),
        preview=None if upload.preview is None else read_preview(upload.preview),
    )


def change_options(db: Session, upload: Upload, options: PreviewOptions) -> None:
    dataset = _lock_unconfirmed(db, upload)
    if "use" not in options.model_fields_set:  # or predictions would turn into new items
        options.use = upload.use
    if options.use != "items":
        options.source = None
    _check_source(db, dataset, options.source)
    import_options_for(options, dataset)
    upload.options = options.model_dump() | {"preview": True}
    start_preview(db, upload)


def confirm_upload(db: Session, upload: Upload) -> None:
    dataset, options = _lock_unconfirmed(db, upload), PreviewOptions(**upload.options)
    _check_source(db, dataset, options.source)
    import_options_for(options, dataset)  # another upload may have changed the dataset's source
    dataset.source = options.source or dataset.source
    dataset.trains_model &= dataset.shows_photographs
    _cancel_preview(db, upload)
    if upload.use == "replacements" and upload.state == "previewed" and not upload.failure:
        upload.options = upload.options | {"was_previewed": True}
    start_import(db, upload)


def discard_upload(db: Session, upload: Upload) -> None:
    _lock_unconfirmed(db, upload)
    _cancel_preview(db, upload)
    db.execute(delete(Attachment).filter_by(upload_id=upload.id))
    db.execute(delete(UploadBatch).filter_by(upload_id=upload.id))
    db.delete(upload)
    sweep_soon(db)


def _lock_unconfirmed(db: Session, upload: Upload) -> Dataset:
    """Lock the dataset and then the upload, which is the order in which an import locks them."""
    lock = {"key_share": True}
    dataset = db.get_one(Dataset, upload.dataset_id, with_for_update=lock, populate_existing=True)
    locked = db.get(Upload, upload.id, with_for_update=lock, populate_existing=True)
    if locked is None or locked.state not in UNCONFIRMED:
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
