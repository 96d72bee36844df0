"""Records how many corrections an outline needed, and what its maker started from."""

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import ProposalMaker, read_proposals
from midrib.server.core.items.lifecycle import FIRST_OUTLINING
from midrib.server.core.items.proposals import proposals_of_task
from midrib.server.store.database import execute_core
from midrib.server.store.storage import Storage
from midrib.server.store.tables import StartedFrom, Task

_STARTS: dict[ProposalMaker, StartedFrom] = {
    "general": "general",
    "dataset": "model",
    "upload": "upload",
}


def record_corrections(
    db: Session,
    storage: Storage,
    task_id: int,
    revision: int,
    *,
    count: int | None,
    from_filter: bool,
) -> None:
    """Proposals count even if they were empty or dropped, since that is what they were worth."""
    start: StartedFrom = "nothing"
    if revision != FIRST_OUTLINING:
        start = "earlier"
    elif from_filter:
        start = "filter"
    elif digest := proposals_of_task(db, task_id):
        start = _STARTS[read_proposals(storage.read(digest)).made_by]
    columns = {"corrections": count, "started_from": start}
    execute_core(db, update(Task).filter_by(id=task_id).values(columns))
