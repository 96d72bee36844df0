"""The routes that show an item's fixes, and accept or decline a fix proposal."""

from contextlib import suppress

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.errors import ConflictError, InvalidError, UnavailableError
from midrib.server.core.fixing import open_proposals
from midrib.server.core.fixing.schemas import AcceptFixRequest, FixCostsRequest
from midrib.server.core.item_access import viewable_item
from midrib.server.core.worker_calls import call_worker
from midrib.server.features.fix_proposals.schemas import ItemFixes
from midrib.server.features.fix_proposals.views import view_fixes
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Service
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId, VersionSeen

router = APIRouter(tags=["reviews"])


@router.get("/items/{item_id}/fixes")
async def read_fixes(item_id: PathId, caller: Caller, request: Request) -> ItemFixes:
    """Lists the item's open fix proposals with what each would cost, and the fixes that it has."""

    def read() -> tuple[set[Service], ItemFixes]:
        with caller.reading() as (db, user):
            return live_services(db), view_fixes(db, viewable_item(db, user, item_id))

    alive, fixes = await run_in_threadpool(read)
    if fixes.proposals:
        # Without their costs they can still be seen, and declined.
        with suppress(ConflictError, InvalidError, UnavailableError):
            reply = await call_worker(
                request.app.state.rpc, alive, FixCostsRequest(item_id=item_id)
            )
            for proposal in fixes.proposals:
                proposal.votes = reply.fix_costs.get(proposal.id)
    return fixes


@router.post("/fix-proposals/{proposal_id}/accept", status_code=204)
async def accept_fix_proposal(
    proposal_id: PathId, caller: Caller, request: Request, version: VersionSeen = None
) -> None:
    """Changes the shape. Votes are transferred where possible, as after a mend."""

    def prepare() -> tuple[set[Service], AcceptFixRequest]:
        with caller.reading() as (db, user):
            item = viewable_item(db, user, open_proposals.item_id_of(db, proposal_id))
            managed_dataset(db, user, item.dataset_id)
            order = AcceptFixRequest(caller=user, proposal_id=proposal_id, version=version)
            return live_services(db), order

    await call_worker(request.app.state.rpc, *await run_in_threadpool(prepare))


@router.post("/fix-proposals/{proposal_id}/decline", status_code=204)
def decline_fix_proposal(proposal_id: PathId, caller: Caller) -> None:
    """Deletes the fix proposal. The shape and its votes stay as they are."""
    with caller.writing() as (db, user):
        open_proposals.decline(db, user, proposal_id)
