"""The settling job: a changed setting, or an exclusion, reaches the rest of a large dataset."""

from midrib.server.core.items import lifecycle
from midrib.server.core.items.lifecycle import RefreshRange
from midrib.server.jobs.run import JobRun


def refresh_items(job: JobRun[RefreshRange]) -> None:
    rest: RefreshRange | None = job.payload
    with job.site.read() as db:
        done, total = 0, lifecycle.count_to_refresh(db, job.payload)
    while rest:
        with job.writing() as db:
            rest = lifecycle.refresh_chunk(db, rest)
        job.report(done := min(done + lifecycle.CHUNK, total), total)
