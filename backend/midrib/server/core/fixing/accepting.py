"""Accepts a fix proposal for a manager, and works out beforehand what that would cost."""

from functools import lru_cache

from midrib.server.core.errors import ConflictError
from midrib.server.core.fixing.fixed_target import FixedTarget, fixed_target, shape_inputs
from midrib.server.core.fixing.open_proposals import (
    OpenProposal,
    item_id_of,
    open_proposals,
    require_open,
)
from midrib.server.core.fixing.own_fixes import with_fix
from midrib.server.core.fixing.revising import revise
from midrib.server.core.fixing.schemas import AcceptFixRequest
from midrib.server.core.item_access import lock_managed_item
from midrib.server.core.items.geometry.apply_repairs import apply_stored_fix
from midrib.server.core.items.geometry.build_targets import read_shape
from midrib.server.core.items.geometry.mend_preview import vote_outlooks
from midrib.server.core.items.labels import source_position
from midrib.server.core.items.mending import VoteOutlook, check_brush_work, read_fix_strokes
from midrib.server.core.items.suggestions import suggested_in_place_of
from midrib.server.core.items.targets import targets_of
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item


def accept(site: Site, request: AcceptFixRequest) -> None:
    """The votes are transferred as after a mend, the author's too."""
    with site.read() as db:
        before = db.get_one(Item, item_id_of(db, request.proposal_id))
        dataset = db.get_one(Dataset, before.dataset_id)
        found = require_open(db, before, request.proposal_id)
    strokes = read_fix_strokes(found.proposal.strokes)
    check_brush_work(before, strokes)
    fixed = _compute(site, dataset, before, found)

    with site.write() as db:
        item = lock_managed_item(db, request.caller, before.id, request.version)
        proposal, target = require_open(db, item, request.proposal_id)
        if shape_inputs(item) != shape_inputs(before):
            raise ConflictError("The item has just changed. Look at it again.", "stale")
        source = source_position(item.dropped_targets, target.position)
        repairs = with_fix(
            item.repairs or [], source, target.id, strokes, proposal.user_id, request.caller.id
        )
        db.delete(proposal)
        revise(db, item, target.position, fixed, repairs)


def costs_of_proposals(site: Site, item_id: int) -> dict[int, list[VoteOutlook]]:
    with site.read() as db:
        item = db.get_one(Item, item_id)
        proposals = open_proposals(db, item)
        targets = targets_of(db, item.id, item.revision)
    costs = {}
    for found in proposals:
        fixed, position = _foreseen(site, item_id, found.proposal.id), found.target.position
        with site.read() as db:
            suggestion = suggested_in_place_of(db, targets[position], fixed.target)
            costs[found.proposal.id] = vote_outlooks(db, item, position, fixed.mapping, suggestion)
    return costs


@lru_cache(maxsize=16)
def _foreseen(site: Site, item_id: int, proposal_id: int) -> FixedTarget:
    """A manager's page asks again and again. An open proposal and its shape never change."""
    with site.read() as db:
        item = db.get_one(Item, item_id)
        dataset, found = db.get_one(Dataset, item.dataset_id), require_open(db, item, proposal_id)
    return _compute(site, dataset, item, found)


def _compute(site: Site, dataset: Dataset, item: Item, found: OpenProposal) -> FixedTarget:
    source = source_position(item.dropped_targets, found.target.position)
    shape = read_shape(site, dataset, item, source, item.repairs or [])
    shape = apply_stored_fix(shape, read_fix_strokes(found.proposal.strokes))
    return fixed_target(site, dataset, found.target, shape)
