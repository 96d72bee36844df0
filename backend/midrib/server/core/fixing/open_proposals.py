"""Finds an item's open fix proposals, and declines one."""

from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.core.item_access import lock_managed_item
from midrib.server.core.items import lifecycle
from midrib.server.core.items.fix_proposals import IS_OPEN_FIX_PROPOSAL
from midrib.server.store.tables import FixProposal, Item, Target


class OpenProposal(NamedTuple):
    proposal: FixProposal
    target: Target  # in the item's current revision


def open_proposals(db: Session, item: Item) -> list[OpenProposal]:
    """The oldest comes first."""
    found = select(FixProposal, Target).join(Target).join(Item, IS_OPEN_FIX_PROPOSAL)
    rows = db.execute(found.where(Item.id == item.id).order_by(FixProposal.id)).all()
    current = db.scalars(select(Target).filter_by(item_id=item.id, revision=item.revision)).all()

    def same_as(then: Target) -> Target:
        key = then.shape, then.skeleton_key
        alike = (target for target in current if (target.shape, target.skeleton_key) == key)
        return min(alike, key=lambda target: abs(target.position - then.position))

    return [OpenProposal(proposal, same_as(then)) for proposal, then in rows]


def item_id_of(db: Session, proposal_id: int) -> int:
    item_id = db.scalar(select(FixProposal.item_id).filter_by(id=proposal_id, is_hidden=False))
    if item_id is None:
        raise NotFoundError("There is no such fix proposal now. Look at the item again.")
    return item_id


def require_open(db: Session, item: Item, proposal_id: int) -> OpenProposal:
    for found in open_proposals(db, item):
        if found.proposal.id == proposal_id and item.stage == "shaped":
            return found
    raise ConflictError("The shape has changed since this fix was proposed.", "changed")


def decline(db: Session, manager: Identity, proposal_id: int) -> None:
    item = lock_managed_item(db, manager, item_id_of(db, proposal_id))
    if proposal := db.get(FixProposal, proposal_id):
        db.delete(proposal)
        db.flush()
    lifecycle.refresh_status(db, [item.id])
