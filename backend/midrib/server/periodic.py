"""The maintenance that a running server does on a timer. Only one of its processes does it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from midrib.server.core.items import counters
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.model_jobs import check_soon
from midrib.server.core.ridge_maps import delete_unused_maps
from midrib.server.core.tasks import leases
from midrib.server.job_kinds import JOB_KINDS
from midrib.server.jobs import claiming
from midrib.server.jobs.presence import live_services
from midrib.server.site import Site
from midrib.server.store.tables import Dataset
from midrib.timers import run_every

_SECONDS = 3
_SCRATCH_SECONDS = 3600
_RIDGE_MAP_SECONDS = 300


@contextmanager
def periodic_maintenance(site: Site) -> Iterator[None]:
    """Runs each step in the background for as long as the block runs."""
    with (
        run_every(partial(recover_dropped_jobs, site), _SECONDS),
        run_every(partial(free_expired_leases, site), _SECONDS),
        run_every(partial(counters.compact, site.database), _SECONDS),
        run_every(ModelWorkerWatch(site), _SECONDS),
        run_every(site.storage.scratch.discard_abandoned, _SCRATCH_SECONDS),
        run_every(partial(forget_ridge_maps, site), _RIDGE_MAP_SECONDS),
    ):
        yield


class ModelWorkerWatch:
    """Checks the datasets' models when the first worker with models comes, or the last goes."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._had_worker: bool | None = None

    def __call__(self) -> None:
        with self._site.read() as db:
            has_worker = "gpu" in live_services(db)
        if has_worker != self._had_worker:
            with self._site.write() as db:
                check_soon(db, Dataset.deleted_at.is_(None))
            self._had_worker = has_worker


def recover_dropped_jobs(site: Site) -> None:
    """Queues the jobs of dead workers again, or fails those that have no attempt left."""
    for job in claiming.abandoned_jobs(site.database):
        with site.write() as db:
            reason = "Its worker died each time that it tried. It may have run out of memory."
            claiming.fail_attempt(db, JOB_KINDS[job.kind], job, reason, retry=True)


def forget_ridge_maps(site: Site) -> None:
    with site.write() as db:
        if delete_unused_maps(db):
            sweep_soon(db)


def free_expired_leases(site: Site) -> None:
    with site.write() as db:
        leases.free_expired_slots(db)
