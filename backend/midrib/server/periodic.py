"""What a running server does on a timer, once for all its processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from midrib.server.core.items import counters
from midrib.server.core.tasks import leases
from midrib.server.job_kinds import JOB_KINDS
from midrib.server.jobs import claiming
from midrib.server.site import Site
from midrib.timers import repeating

_SECONDS = 3
_SCRATCH_SECONDS = 3600


@contextmanager
def upkeep(site: Site) -> Iterator[None]:
    with (
        repeating(partial(recover_dropped_jobs, site), _SECONDS),
        repeating(partial(free_lapsed_places, site), _SECONDS),
        repeating(partial(counters.fold, site.database), _SECONDS),
        repeating(site.storage.scratch.discard_abandoned, _SCRATCH_SECONDS),
    ):
        yield


def recover_dropped_jobs(site: Site) -> None:
    """Takes back the jobs of dead workers."""
    for job in claiming.abandoned_jobs(site.database):
        with site.write() as db:
            reason = "Its worker died each time that it tried. It may have run out of memory."
            claiming.give_up_attempt(db, JOB_KINDS[job.kind], job, reason, retry=True)


def free_lapsed_places(site: Site) -> None:
    with site.write() as db:
        leases.free_lapsed_places(db)
