"""The job that takes back an upload of proposals or replacements, a chunk of items at a time."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.features.imports.attaching.undoing import undo_proposals, undo_replacement
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Attachment, Upload

_CHUNK = 50


def undo_upload(job: JobRun[Subject]) -> None:
    upload_id, notes = job.payload.id, list[dict[str, str]]()
    standing = select(Attachment).filter_by(upload_id=upload_id)
    standing = standing.where(Attachment.state.in_(["proposed", "replaced"]))
    with job.site.read() as db:
        item_ids = sorted(db.scalars(standing.with_only_columns(Attachment.item_id)))
    for start in range(0, len(item_ids), _CHUNK):
        job.report(start, len(item_ids))
        with job.writing() as db:
            lifecycle.lock_items(db, chunk := item_ids[start : start + _CHUNK])
            for record in db.scalars(standing.where(Attachment.item_id.in_(chunk))).all():
                try:
                    _undo(db, record)
                except ConflictError as error:
                    notes.append({"file": record.file, "note": f"It is not undone. {error}"})
    with job.site.write() as db:
        upload = db.get_one(Upload, upload_id)
        upload.state, upload.notes = "undone", notes


def _undo(db: Session, record: Attachment) -> None:
    item = lifecycle.lock_item(db, record.item_id)
    if record.state == "proposed":
        undo_proposals(db, item, record)
    else:
        undo_replacement(db, item, record.upload_id)
