"""The preview job reads an upload as the import would, and stores only a summary."""

import time

from midrib.formats.importing.preview_builder import PreviewBuilder
from midrib.server.features.imports.actions import lock_if_as_read
from midrib.server.features.imports.upload_reader import UploadReader, open_upload
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import UploadState

_UPDATE_SECONDS = 2


def preview_upload(job: JobRun[Subject]) -> None:
    with open_upload(job.site, job.payload.id, "previewing") as reader:
        if reader is None:
            return
        builder = PreviewBuilder(reader.pipeline, draws=True)
        stored_at = time.monotonic()
        for item in reader.pipeline.read(
            lambda: job.report(reader.pipeline.done, reader.pipeline.total)
        ):
            if builder.add(item):
                reader.note_differences(item)
            if time.monotonic() - stored_at > _UPDATE_SECONDS:
                _store_preview(job.site, reader, builder, "previewing")
                stored_at = time.monotonic()
        _store_preview(job.site, reader, builder, "previewed")


def _store_preview(
    site: Site, reader: UploadReader, builder: PreviewBuilder, state: UploadState
) -> None:
    preview = builder.preview().model_dump()
    with site.write() as db:
        if upload := lock_if_as_read(db, reader.upload, reader.file_count):
            upload.preview, upload.state = preview, state
