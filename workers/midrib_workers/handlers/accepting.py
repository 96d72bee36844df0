"""The acceptance job: confident proposals become an item's outlines, with no person involved."""

from sqlalchemy import exists, or_, select

from midrib.formats.outlines import Outline, Outlines, Proposals
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import set_outlines
from midrib.server.items.states import lock_item
from midrib.server.items.tables import Item
from midrib.server.site import Site
from midrib.server.tasks.tables import Task
from midrib_workers.running import Handler


def accept_proposals(site: Site, item_id: int) -> None:
    with site.read() as db:
        seen = db.get_one(Item, item_id)
        least = db.get_one(Dataset, seen.dataset_id).accept_score
    if least is None or seen.proposals is None:
        return
    proposals = Proposals.model_validate_json(site.storage.read(seen.proposals)).proposals
    confident = [Outline(label=p.label, shape=p.shape) for p in proposals if p.score >= least]
    if not confident:
        return
    digest = site.storage.put(Outlines(targets=confident).model_dump_json().encode())
    with site.write() as db:
        item = lock_item(db, item_id)
        at_work = or_(Task.leased_until > now(), Task.draft.is_not(None))
        is_taken = db.scalar(select(exists().where(Task.item_id == item_id, at_work)))
        # One that was sent back is for a person, who has been told what is wrong with it.
        if item.state == "outlining" and item.revision == 1 and not is_taken:
            set_outlines(db, item, digest, by_model=True)


HANDLER = Handler.singly(accept_proposals)
