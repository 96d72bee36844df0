"""The proposals job: a model suggests each photograph's targets."""

from collections.abc import Sequence

from midrib.formats.outlines import Proposals
from midrib.formats.pictures import open_photograph
from midrib.server.datasets.tables import Dataset
from midrib.server.items.states import lock_item
from midrib.server.items.tables import Item
from midrib.server.jobs.tables import add_job
from midrib.server.site import Site
from midrib_workers.models import loaded
from midrib_workers.models.device import BATCH
from midrib_workers.running import Handler


def propose_targets(site: Site, item_ids: Sequence[int]) -> None:
    with site.read() as db:
        items = [db.get_one(Item, item_id) for item_id in item_ids]
    items = [item for item in items if item.state == "outlining" and not item.proposals]
    if not items:
        return
    photographs = [open_photograph(site.storage.read(item.shown_picture)) for item in items]
    model = site.settings.proposal_model
    found = loaded.proposer(model, site.settings.sam_model).propose(photographs)
    for seen, proposals in zip(items, found, strict=True):
        digest = site.storage.put(Proposals(proposals=proposals).model_dump_json().encode())
        with site.write() as db:
            item = lock_item(db, seen.id)
            item.proposals, item.proposals_failure = digest, None
            if db.get_one(Dataset, item.dataset_id).accept_score is not None:
                add_job(db, "acceptance", item.id)


HANDLER = Handler(propose_targets, BATCH)
