from fastapi import APIRouter, Request
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.identity import Identity
from midrib.server.features.releases.actions import require_ready, watched_release
from midrib.server.features.releases.results import actions
from midrib.server.features.releases.schemas import EvaluationForm, EvaluationView
from midrib.server.web.caller import Caller
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/releases/{release_id}/evaluations", tags=["evaluations"])


@router.post("", **upload_route_options(EvaluationForm))
async def create_evaluation(release_id: PathId, caller: Caller, request: Request) -> EvaluationView:
    """Takes a zip of predictions, named as the release's items are, and scores it in a job."""

    def authorize(db: Session, user: Identity) -> None:
        require_ready(watched_release(db, user, release_id))

    received = await receive_files(request, caller, authorize, EvaluationForm)

    def create() -> EvaluationView:
        with caller.writing() as (db, user):
            return actions.create_evaluation(db, user, release_id, *received)

    return await run_in_threadpool(create)


@router.get("")
def list_evaluations(release_id: PathId, caller: Caller) -> list[EvaluationView]:
    """Newest first."""
    with caller.reading() as (db, user):
        return actions.list_evaluations(db, watched_release(db, user, release_id))


@router.delete("/{evaluation_id}", status_code=204)
def delete_evaluation(release_id: PathId, evaluation_id: PathId, caller: Caller) -> None:
    """One's own, or for a manager anyone's."""
    with caller.writing() as (db, user):
        release = watched_release(db, user, release_id)
        actions.delete_evaluation(db, user, release, evaluation_id)
