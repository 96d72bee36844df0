from fastapi import APIRouter, Request, Response

from midrib.server.features.releases.actions import managed_release, require_ready, watched_release
from midrib.server.features.releases.results import baselines
from midrib.server.features.releases.schemas import BaselineOffer, EvaluationView, NewBaseline
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import ZipResponse, resumable_zip
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/releases/{release_id}", tags=["evaluations"])


@router.get("/baselines")
def get_baseline_offer(release_id: PathId, caller: Caller) -> BaselineOffer:
    """What can be trained on this release."""
    with caller.reading() as (db, user):
        return baselines.baseline_offer(db, managed_release(db, user, release_id))


@router.post("/baselines", status_code=202)
def create_baseline(release_id: PathId, body: NewBaseline, caller: Caller) -> EvaluationView:
    """Trains a detector in a job. It is one of the evaluations, and deleting that cancels it."""
    with caller.writing() as (db, user):
        require_ready(release := managed_release(db, user, release_id))
        return baselines.create_baseline(db, user, release, body)


@router.get("/evaluations/{evaluation_id}/model", response_class=ZipResponse, status_code=200)
def download_model(
    release_id: PathId, evaluation_id: PathId, caller: Caller, request: Request
) -> Response:
    """A baseline's weights and card, which `midrib detect` takes."""
    with caller.reading() as (db, user):
        require_ready(release := watched_release(db, user, release_id))
        model = baselines.trained_model(db, release, evaluation_id)
    return resumable_zip(request, caller.site.storage, *model)
