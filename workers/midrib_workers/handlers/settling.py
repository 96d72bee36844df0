"""The settling job: a changed setting, or an exclusion, reaches the rest of a large dataset."""

from midrib.server.work import life
from midrib.server.work.life import Sweep
from midrib_workers.running import Handler, Run


def settle_items(job: Run[Sweep]) -> None:
    rest: Sweep | None = job.payload
    with job.site.read() as db:
        done, total = 0, life.count_swept(db, job.payload)
    while rest:
        with job.writing() as db:
            rest = life.sweep(db, rest)
        job.report(done := min(done + life.CHUNK, total), total)


HANDLER = Handler(settle_items)
