"""The acceptance job: confident proposals become an item's outlines, with no person involved."""

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import read_proposals
from midrib.server.core.dataset_model.models import has_proved_itself
from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import store_outlines
from midrib.server.jobs.kinds import Subject
from midrib.server.jobs.run import JobRun
from midrib.server.store.database import now
from midrib.server.store.tables import Dataset, DatasetModel, Item, Task


def accept_proposals(job: JobRun[Subject]) -> None:
    site, item_id = job.site, job.payload.id
    with site.read() as db:
        item_as_read = db.get_one(Item, item_id)
        lowest_score = db.get_one(Dataset, item_as_read.dataset_id).accept_score
    if lowest_score is None or item_as_read.proposals is None:
        return
    proposals = read_proposals(site.storage.read(item_as_read.proposals)).proposals
    confident = [proposal for proposal in proposals if proposal.score >= lowest_score]
    if not confident:
        return
    digest = store_outlines(site.storage, confident)
    with site.write() as db:
        item = lifecycle.lock_item(db, item_id)
        at_work = or_(Task.leased_until > now(), Task.draft.is_not(None))
        is_taken = db.scalar(select(exists().where(Task.item_id == item_id, at_work)))
        # An item that was sent back is left to a person, who is told what was wrong with it.
        is_free = item.stage == "outlining" and item.revision == 1 and not is_taken
        is_same = item.proposals == item_as_read.proposals
        if is_free and is_same and _is_trusted(db, item, lowest_score):
            lifecycle.outlined(db, item_id, digest, by_model=True)


def _is_trusted(db: Session, item: Item, lowest_score: float) -> bool:
    """A model that has seen a picture or two is confident, and often wrong. It needs a record.

    Nor does it outline a test picture, on which models would then be scored against its own work.
    """
    if item.proposed_by != "dataset":
        return True
    model = db.get_one(DatasetModel, item.proposing_model_id)
    return has_proved_itself(model, lowest_score) and item.split != "test"
