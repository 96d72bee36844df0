"""The settling job: refreshes the status of a large dataset's items, a chunk at a time."""

from midrib.server.core.items.dataset_refresh import RefreshRange, count_to_refresh, refresh_chunk
from midrib.server.core.items.lifecycle import CHUNK
from midrib.server.jobs.run import JobRun


def refresh_items(job: JobRun[RefreshRange]) -> None:
    rest: RefreshRange | None = job.payload
    with job.site.read() as db:
        done, total = 0, count_to_refresh(db, job.payload)
    while rest:
        with job.writing() as db:
            rest = refresh_chunk(db, rest)
        job.report(done := min(done + CHUNK, total), total)
