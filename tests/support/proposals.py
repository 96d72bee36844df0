"""Gives an item proposals, with no model."""

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Proposal, Proposals
from midrib.server.core.items.lifecycle import lock_item
from midrib.server.core.items.proposals import set_proposals, store_proposals
from midrib.server.store.tables import Task


def propose_for_item(site, item_id, masks, made_by):
    """Returns their id, or None if the item did not take them."""
    found = [Proposal(label="", score=1, shape=Rle.of(mask)) for mask in masks]
    stored = store_proposals(site.storage, Proposals(proposals=found, made_by=made_by))
    with site.write() as db:
        return stored.digest if set_proposals(db, lock_item(db, item_id), stored) else None


def propose(site, task_id, masks, made_by):
    with site.read() as db:
        item_id = db.get_one(Task, task_id).item_id
    return propose_for_item(site, item_id, masks, made_by)
