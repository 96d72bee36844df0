"""The export job writes a dataset's decisions as a zip, which a waiting request sends on."""

import time
from collections.abc import Iterable, Iterator
from functools import partial

from sqlalchemy import exists, select

from midrib.formats.files.zip_writer import ZipStream
from midrib.formats.gt.writer import folder_files
from midrib.server.core.snapshots.attempts import Attempt, attempts
from midrib.server.core.snapshots.decisions import decided_items
from midrib.server.core.snapshots.gt_folder import snapshot_folder
from midrib.server.core.snapshots.snapshot import take_snapshot
from midrib.server.features.exports.jobs import EXPORT, ExportOrder
from midrib.server.jobs.run import JobRun

_PIECE_BYTES = 4 * 2**20
_PIECE_SECONDS = 1


def export_dataset(job: JobRun[ExportOrder]) -> None:
    site, order = job.site, job.payload
    try:
        for number, piece in enumerate(_pieces(_chunks(job))):
            site.storage.scratch.put(order.stream, number, piece)
    finally:
        with site.read() as db:
            is_awaited = db.scalar(select(exists().where(EXPORT.is_about([order.id]))))
        if not is_awaited:  # pieces may have been written after the request cleared up
            site.storage.scratch.discard(order.stream)


def _chunks(job: JobRun[ExportOrder]) -> Iterator[bytes]:
    """After an erasure the same zip goes on, and lists only files made without the erased votes."""
    site, order, stream = job.site, job.payload, ZipStream()
    original = take_snapshot(site.database, order.dataset_id, order.contents, order.item_id)
    for attempt in attempts(site, original):
        with attempt as snapshot:
            stream.start_over()
            decided, report = decided_items(site, snapshot), partial(_report, job, attempt)
            manifest, items = snapshot_folder(site, snapshot, decided, order.contents, report)
            yield from stream.add(folder_files(items, manifest), manifest.files)
            with site.read() as db:
                attempt.check_erasures(db)
    yield stream.finish()


def _report(job: JobRun[ExportOrder], attempt: Attempt, done: int, total: int) -> None:
    job.report(done, total)
    attempt.check_erasures_if_due()


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Join chunks into pieces large enough for S3, but frequent enough to keep a proxy waiting.

    The last piece is empty.
    """
    piece, due = bytearray(), 0.0
    for chunk in chunks:
        piece += chunk
        if piece and (len(piece) >= _PIECE_BYTES or time.monotonic() > due):
            yield bytes(piece)
            piece, due = bytearray(), time.monotonic() + _PIECE_SECONDS
    yield from (bytes(piece), b"") if piece else (b"",)
