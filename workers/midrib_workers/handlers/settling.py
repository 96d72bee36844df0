"""The settling job: a changed setting, or an exclusion, reaches the rest of a large dataset."""

import time

from midrib.server.work import life
from midrib.server.work.life import Sweep
from midrib_workers.running import Handler, Run

_PAUSE_SECONDS = 0.01  # in which those who wait for SQLite's one writer get their turn


def settle_items(job: Run[Sweep]) -> None:
    rest: Sweep | None = job.payload
    with job.site.read() as db:
        done, total = 0, life.count_swept(db, job.payload)
    while rest:
        with job.site.write() as db:
            rest = life.sweep(db, rest)
        job.report(done := min(done + life.CHUNK, total), total)
        time.sleep(_PAUSE_SECONDS)


HANDLER = Handler(settle_items)
