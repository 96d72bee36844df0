"""The routes of a release's results: uploaded predictions, and baselines."""

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.identity import Identity
from midrib.server.features.releases.actions import managed_release, require_ready, watched_release
from midrib.server.features.releases.results import actions
from midrib.server.features.releases.results.schemas import (
    BaselineOffer,
    EvaluationForm,
    EvaluationView,
    NewBaseline,
)
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import RESUMABLE_ZIP_ROUTE, resumable_zip
from midrib.server.web.forms import receive_files, upload_route_options
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/releases/{release_id}", tags=["evaluations"])


@router.post("/evaluations", **upload_route_options(EvaluationForm))
async def create_evaluation(release_id: PathId, caller: Caller, request: Request) -> EvaluationView:
    """Takes a zip of predictions, named as the release's items are, and scores it in a job."""

    def authorize(db: Session, user: Identity) -> None:
        require_ready(watched_release(db, user, release_id))

    received = await receive_files(request, caller, authorize, EvaluationForm)

    def create() -> EvaluationView:
        with caller.writing() as (db, user):
            return actions.create_evaluation(db, user, release_id, *received)

    return await run_in_threadpool(create)


@router.get("/evaluations")
def list_evaluations(release_id: PathId, caller: Caller) -> list[EvaluationView]:
    """Lists the release's results, newest first."""
    with caller.reading() as (db, user):
        return actions.list_evaluations(db, watched_release(db, user, release_id))


@router.delete("/evaluations/{evaluation_id}", status_code=204)
def delete_evaluation(release_id: PathId, evaluation_id: PathId, caller: Caller) -> None:
    """Deletes a result. A manager may delete anyone's, and others only their own."""
    with caller.writing() as (db, user):
        release = watched_release(db, user, release_id)
        actions.delete_evaluation(db, user, release, evaluation_id)


@router.get("/baselines")
def get_baseline_offer(release_id: PathId, caller: Caller) -> BaselineOffer:
    """Lists the detectors that can be trained on this release."""
    with caller.reading() as (db, user):
        return actions.baseline_offer(db, managed_release(db, user, release_id))


@router.post("/baselines", status_code=202)
def create_baseline(release_id: PathId, body: NewBaseline, caller: Caller) -> EvaluationView:
    """Trains a detector in a job. It is one of the evaluations, and deleting that cancels it."""
    with caller.writing() as (db, user):
        require_ready(release := managed_release(db, user, release_id))
        return actions.create_baseline(db, user, release, body)


@router.get("/evaluations/{evaluation_id}/model", **RESUMABLE_ZIP_ROUTE)
def download_model(
    release_id: PathId, evaluation_id: PathId, caller: Caller, request: Request
) -> Response:
    """Downloads a baseline's weights and card, which `midrib detect` takes."""
    with caller.reading() as (db, user):
        require_ready(release := watched_release(db, user, release_id))
        model = actions.trained_model(db, release, evaluation_id)
    return resumable_zip(request, caller.site.storage, *model)
