"""The settling job: a changed setting, or an exclusion, reaches the rest of a large dataset."""

from midrib.server.core.items import lifecycle
from midrib.server.core.items.lifecycle import Sweep
from midrib.server.jobs.run import JobRun


def settle_items(job: JobRun[Sweep]) -> None:
    rest: Sweep | None = job.payload
    with job.site.read() as db:
        done, total = 0, lifecycle.count_swept(db, job.payload)
    while rest:
        with job.writing() as db:
            rest = lifecycle.sweep(db, rest)
        job.report(done := min(done + lifecycle.CHUNK, total), total)
