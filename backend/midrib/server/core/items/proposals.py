"""Sets an item's proposals. No other module writes them.

An item always has the newest. An outline task that someone is working on keeps those that it had,
since a draft refers to them by position, and its holder is offered the newer ones.
"""

from typing import NamedTuple

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from midrib.formats.stored.outlines import ProposalMaker, Proposals
from midrib.server.core.items.outlines import ACCEPTANCE
from midrib.server.jobs.kinds import subjects
from midrib.server.store.database import execute_core, now
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, Dataset, Item, Task

# Proposals replace those of the same rank or a lower one.
_RANKS: dict[ProposalMaker | None, int] = {None: 0, "general": 1, "dataset": 2, "upload": 3}
_SURENESS_STEPS = 10**6
_NONE = ""  # what a task keeps if its item had no proposals


class StoredProposals(NamedTuple):
    digest: str
    made_by: ProposalMaker
    model_id: int | None


def store_proposals(storage: Storage, proposals: Proposals) -> StoredProposals:
    digest = storage.put(proposals.model_dump_json().encode())
    return StoredProposals(digest, proposals.made_by, proposals.model_id)


def set_proposals(
    db: Session, item: Item, proposals: StoredProposals, *, sureness: float | None = None
) -> bool:
    """Gives proposals to a locked item that awaits an outline. Returns whether it took them.

    `sureness`, from 0 to 1, puts the item in the queue of the pictures that a model is unsure of.
    """
    is_new = not (item.revision or item.outlines)  # an upload may come before it is prepared
    if (
        not (item.stage == "outlining" or is_new)
        or _RANKS[proposals.made_by] < _RANKS[item.proposed_by]
    ):
        return False
    # An editor waits for the general model, so its first proposals change nothing under anyone.
    if item.proposals or proposals.made_by == "dataset":
        _keep_for_tasks(db, item)
    elif proposals.made_by == "upload":  # A program that holds the task may be waiting for them.
        _keep_for_tasks(db, item, is_holding_enough=False)
    item.proposals, item.proposed_by, item.proposing_model_id = proposals
    item.proposals_failure = None
    item.sureness = None if sureness is None else round(_SURENESS_STEPS * sureness)
    if db.get_one(Dataset, item.dataset_id).accept_score is not None:
        ACCEPTANCE.add(db, subjects([item.id]))
    return True


def clear_proposals(db: Session, item: Item) -> None:
    """The item must be locked."""
    if item.proposals:
        _keep_for_tasks(db, item)
    item.proposals = item.proposed_by = item.proposing_model_id = item.sureness = None


def proposals_of_task(db: Session, task_id: int) -> str | None:
    """The digest of the proposals that an outline task shows, or that its answer began from."""
    shown = select(func.coalesce(Task.kept_proposals, Item.proposals)).join_from(Task, Item)
    return db.scalar(shown.where(Task.id == task_id)) or None


def take_newer_proposals(db: Session, task_id: int) -> None:
    execute_core(db, update(Task).filter_by(id=task_id).values(kept_proposals=None))


def _keep_for_tasks(db: Session, item: Item, *, is_holding_enough: bool = True) -> None:
    tasks = update(Task).filter_by(item_id=item.id, kind=OUTLINE)
    is_kept = Task.draft.is_not(None) | (Task.state == "submitted")
    if is_holding_enough:
        is_kept |= (Task.state == "open") & (Task.leased_until > now())
    kept = func.coalesce(Task.kept_proposals, item.proposals or _NONE)
    execute_core(db, tasks.where(is_kept).values(kept_proposals=kept))
    execute_core(db, tasks.where(~is_kept).values(kept_proposals=None))
