"""The withdrawal job: it goes on with a person's grid votes, a chunk at a time."""

from midrib.server.core.items.lifecycle import SMALL_CHUNK
from midrib.server.features.members.grid_votes import count_items, withdraw_chunk
from midrib.server.features.members.jobs import GridVotes
from midrib.server.jobs.run import JobRun


def withdraw_votes(job: JobRun[GridVotes]) -> None:
    rest: GridVotes | None = job.payload
    with job.site.read() as db:
        done, total = 0, count_items(db, job.payload)
    while rest:
        with job.writing() as db:
            rest = withdraw_chunk(db, rest)
        job.report(done := min(done + SMALL_CHUNK, total), total)
