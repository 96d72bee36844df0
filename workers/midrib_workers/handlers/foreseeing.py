"""The outlook job: what a release would hold if it were made now."""

from midrib.formats.folder import Contents
from midrib.server.features.publishing.releases import OUTLOOK
from midrib.server.features.publishing.snapshots import take_snapshot
from midrib.server.jobs.kinds import Subject
from midrib.server.store.database import now
from midrib.server.store.tables import Report
from midrib_workers.publishing.attempts import attempts
from midrib_workers.publishing.drawing import decided_items
from midrib_workers.publishing.inventories import take_inventory
from midrib_workers.running import Handler, Run


def foresee_release(job: Run[Subject]) -> None:
    site = job.site
    with site.read() as db:
        dataset_id = db.get_one(Report, job.payload.id).dataset_id
    for attempt in attempts(site, take_snapshot(site.database, dataset_id, Contents())):
        with attempt as snapshot:
            decided = decided_items(site, snapshot)
            inventory = take_inventory(site, snapshot, decided, now(), job.report)
            attempt.check_deletions()
    with site.write() as db:
        OUTLOOK.answer(db, job.payload.id, inventory)


HANDLER = Handler(foresee_release)
