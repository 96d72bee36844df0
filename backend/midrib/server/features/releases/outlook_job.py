"""The outlook job previews a release: it works out what one would hold if it were made now."""

from midrib.formats.gt.folder import FolderContents
from midrib.server.core.snapshots.attempts import attempts
from midrib.server.core.snapshots.decisions import decided_items
from midrib.server.core.snapshots.snapshot import take_snapshot
from midrib.server.features.releases.building.inventory import take_inventory
from midrib.server.features.releases.jobs import OUTLOOK
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.database import now
from midrib.server.store.tables import Report


def foresee_release(job: JobRun[Subject]) -> None:
    site = job.site
    with site.read() as db:
        dataset_id = db.get_one(Report, job.payload.id).dataset_id
    for attempt in attempts(site, take_snapshot(site.database, dataset_id, FolderContents())):
        with attempt as snapshot:
            decided = decided_items(site, snapshot)
            inventory = take_inventory(site, snapshot, decided, now(), job.report)
            attempt.check_deletions()
    with site.write() as db:
        OUTLOOK.store_result(db, job.payload.id, inventory)
