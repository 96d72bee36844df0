"""The preview job: it reads an upload as the import would, and stores only what it found."""

import time

from midrib.formats.importing.preview_builder import PreviewBuilder
from midrib.server.features.imports.actions import count_files
from midrib.server.features.imports.upload_reader import UploadReader, open_upload
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import Upload, UploadState

_SHOW_SECONDS = 2


def preview_upload(job: JobRun[Subject]) -> None:
    with open_upload(job.site, job.payload.id, "previewing") as own:
        if own is None:
            return
        survey, shown_at = PreviewBuilder(own.pipeline, draws=True), time.monotonic()
        for found in own.pipeline.read(lambda: job.report(own.pipeline.done, own.pipeline.total)):
            if survey.add(found):
                own.note_differences(found)
            if time.monotonic() - shown_at > _SHOW_SECONDS:
                _show(job.site, own, survey, "previewing")
                shown_at = time.monotonic()
        _show(job.site, own, survey, "previewed")


def _show(site: Site, seen: UploadReader, survey: PreviewBuilder, state: UploadState) -> None:
    preview = survey.preview().model_dump()
    with site.write() as db:
        upload = db.get(Upload, seen.upload.id, with_for_update={"key_share": True})
        # Whatever has changed it has a job of its own.
        inputs = upload and (upload.state, upload.options, count_files(db, upload.id))
        if upload and inputs == ("previewing", seen.upload.options, seen.file_count):
            upload.preview, upload.state = preview, state
