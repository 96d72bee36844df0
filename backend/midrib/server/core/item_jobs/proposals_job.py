"""The proposals job: a model suggests each photograph's targets."""

from midrib.formats.files.pictures import open_photograph
from midrib.formats.stored.outlines import Proposals
from midrib.models.segmentation import model_cache
from midrib.models.segmentation.runtime import BATCH
from midrib.server.core.items.lifecycle import lock_item
from midrib.server.core.items.proposals import set_proposals, store_proposals
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun, batched
from midrib.server.store.tables import Item


@batched(BATCH)
def propose_targets(job: JobRun[Subject]) -> None:
    site = job.site
    with site.read() as db:
        items = [db.get_one(Item, item.id) for item in job.payloads]
    items = [item for item in items if item.stage == "outlining" and not item.proposals]
    if not items:
        return
    photographs = [open_photograph(site.storage.read(item.shown_picture)) for item in items]
    model = site.settings.proposal_model
    found = model_cache.proposer(model, site.settings.sam_model).propose(photographs)
    for item_as_read, proposals in zip(items, found, strict=True):
        stored = store_proposals(site.storage, Proposals(proposals=proposals))
        with site.write() as db:
            set_proposals(db, lock_item(db, item_as_read.id), stored)
