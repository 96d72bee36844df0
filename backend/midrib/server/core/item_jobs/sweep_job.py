"""The sweep job: deletes the stored files that no row refers to."""

from midrib.server.core.items.deletion import SweepOrder, empty_log_later, sweep_later
from midrib.server.core.reports import WHOLE_SITE, delete_reports
from midrib.server.jobs.run import JobRun
from midrib.server.store.sweep import sweep
from midrib.server.store.sweep_lock import try_sweep_lock


def sweep_files(job: JobRun[SweepOrder]) -> None:
    site, order = job.site, job.payload
    if not site.database.truncate_log():
        with site.write() as db:
            empty_log_later(db)
    if order.among == []:
        return
    with try_sweep_lock(site.database) as is_alone:
        left = (
            sweep(site.database, site.storage, order.among, job.report) if is_alone else order.among
        )
    with site.write() as db:
        delete_reports(db, WHOLE_SITE)
        if left is None or left:
            sweep_later(db, order, left)
