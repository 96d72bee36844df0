"""The attach job gives an upload's files to their items, one item in each transaction."""

from sqlalchemy import select

from midrib.formats.stored.preview import ShapeChange
from midrib.server.features.imports.attaching.attacher import Attacher
from midrib.server.features.imports.attaching.reader import open_attached
from midrib.server.features.imports.jobs import forget_attached_files
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.tables import Attachment, Upload

_COUNTED_EVERY = 25  # items


def attach_upload(job: JobRun[Subject]) -> None:
    upload_id = job.payload.id
    with open_attached(job.site, upload_id, "running") as files:
        if files is None:
            return
        with job.site.read() as db:  # what an earlier attempt of this job has done
            of_upload = select(Attachment.item_id, Attachment.change).filter_by(upload_id=upload_id)
            rows = db.execute(of_upload.where(Attachment.state != "foreseen"))
            changes = {row.item_id: row.change for row in rows}
        attacher, unchanged = Attacher(job, files, is_preview=False), 0

        def store_counts(upload: Upload) -> None:
            upload.total, upload.imported = len(files.paired), len(changes)
            upload.unchanged = unchanged

        for done, sources in enumerate(files.paired):
            job.report(done, len(files.paired))
            if done % _COUNTED_EVERY == 0:
                with job.site.write() as db:
                    store_counts(db.get_one(Upload, upload_id))
            if sources.item.id in changes or not (outcome := attacher.attach(sources)):
                continue
            if outcome.is_unchanged:
                unchanged += 1
            else:
                changes[sources.item.id] = outcome.change and outcome.change.model_dump()

    with job.site.write() as db:
        store_counts(upload := db.get_one(Upload, upload_id))
        if files.options.use == "replacements":
            upload.cost = ShapeChange.total(
                ShapeChange(**c) for c in changes.values() if c
            ).model_dump()
        upload.finish(files.report.refusals, files.report.notes)
        forget_attached_files(db, upload_id)
