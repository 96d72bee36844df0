"""The proposals job: a model suggests each photograph's targets."""

from midrib.formats.files.pictures import open_photograph
from midrib.formats.stored.outlines import Proposals
from midrib.models.segmentation import model_cache
from midrib.models.segmentation.runtime import BATCH
from midrib.server.core.items.lifecycle import lock_item
from midrib.server.core.items.outlines import ACCEPTANCE
from midrib.server.jobs.kinds import Subject, subjects
from midrib.server.jobs.run import JobRun, batched
from midrib.server.store.tables import Dataset, Item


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
        digest = site.storage.put(Proposals(proposals=proposals).model_dump_json().encode())
        with site.write() as db:
            item = lock_item(db, item_as_read.id)
            item.proposals, item.proposals_failure = digest, None
            if db.get_one(Dataset, item.dataset_id).accept_score is not None:
                ACCEPTANCE.add(db, subjects([item.id]))
