"""The jobs that preview and import an upload, and that bring older items up to date."""

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from midrib.server.core.items.deletion import sweep_soon
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject
from midrib.server.store.tables import Attachment, Dataset, Upload, UploadBatch

_ATTACHING = "midrib.server.features.imports.attaching"


def _fail(db: Session, upload: Subject, reason: str) -> None:
    db.execute(update(Upload).filter_by(id=upload.id).values(state="failed", failure=reason))


def forget_attached_files(db: Session, upload_id: int) -> None:
    """The items have what they need, and a zip may hold pictures that are deleted later."""
    db.execute(delete(UploadBatch).filter_by(upload_id=upload_id))
    db.execute(delete(Attachment).filter_by(upload_id=upload_id, state="foreseen"))
    sweep_soon(db)


def _fail_attaching(db: Session, upload: Subject, reason: str) -> None:
    _fail(db, upload, reason)
    forget_attached_files(db, upload.id)


def _fail_preview(db: Session, upload: Subject, reason: str) -> None:
    row = update(Upload).filter_by(id=upload.id, state="previewing")
    db.execute(row.values(state="previewed", failure=reason))


IMPORT = JobKind(
    "import",
    Subject,
    handler="midrib.server.features.imports.import_job:import_upload",
    about=Upload,
    time_limit=LONGEST,
    on_failure=_fail,
)
PREVIEW = JobKind(
    "preview",
    Subject,
    handler="midrib.server.features.imports.preview_job:preview_upload",
    about=Upload,
    rank=Rank.URGENT,
    time_limit=LONGEST,
    on_failure=_fail_preview,
)
ATTACH = JobKind(
    "attach",
    Subject,
    handler=f"{_ATTACHING}.attach_job:attach_upload",
    about=Upload,
    time_limit=LONGEST,
    on_failure=_fail_attaching,
)
ATTACH_PREVIEW = JobKind(
    "attach_preview",
    Subject,
    handler=f"{_ATTACHING}.attach_preview_job:preview_attaching",
    about=Upload,
    rank=Rank.URGENT,
    time_limit=LONGEST,
    on_failure=_fail_preview,
)
UNDO_UPLOAD = JobKind(
    "undo_upload",
    Subject,
    handler=f"{_ATTACHING}.undo_upload_job:undo_upload",
    about=Upload,
    time_limit=LONGEST,
    on_failure=_fail,
)
# Only a migration adds it. If it fails, each item keeps the scale that it had.
STORED_SCALES = JobKind(
    "stored_scales",
    Subject,
    handler="midrib.server.features.imports.stored_scales_job:find_stored_scales",
    about=Dataset,
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
)

# Only a migration adds it. If it fails, each item keeps the picture that it had.
STORED_PICTURES = JobKind(
    "stored_pictures",
    Subject,
    handler="midrib.server.features.imports.stored_pictures_job:stretch_stored_pictures",
    about=Dataset,
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
)
