from functools import partial
from pathlib import PurePosixPath

from fastapi import APIRouter, Request
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.server.accounts.tables import User
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset
from midrib.server.evaluations.schemas import EvaluationForm, EvaluationView
from midrib.server.evaluations.tables import Evaluation
from midrib.server.fields import PathId
from midrib.server.forms import receive_files, taking_files
from midrib.server.jobs.tables import add_job
from midrib.server.problems import ConflictError
from midrib.server.releases.actions import watched_release

router = APIRouter(prefix="/releases/{release_id}/evaluations", tags=["evaluations"])


@router.post("", **taking_files(EvaluationForm))
async def create_evaluation(release_id: PathId, caller: Caller, request: Request) -> EvaluationView:
    """Takes a zip of predictions, named as the release's items are, and scores it in a job."""
    authorize = partial(_require_ready, release_id=release_id)
    files, form = await receive_files(request, caller, authorize, EvaluationForm)
    name = form.name or PurePosixPath(files[0][0]).stem[:120] or "Predictions"

    def create() -> EvaluationView:
        with caller.writing() as (db, user):
            facts = {"release_id": release_id, "user_id": user.id, "split": form.split}
            db.add(evaluation := Evaluation(**facts, name=name, files=files))
            db.flush()
            add_job(db, "evaluation", evaluation.id)
            return _view(evaluation, user.username)

    return await run_in_threadpool(create)


@router.get("")
def list_evaluations(release_id: PathId, caller: Caller) -> list[EvaluationView]:
    """Newest first."""
    with caller.reading() as (db, user):
        own = Evaluation.release_id == watched_release(db, user, release_id).id
        found = select(Evaluation, User.username).join(User).where(own)
        return [_view(*row) for row in db.execute(found.order_by(Evaluation.id.desc()))]


@router.delete("/{evaluation_id}", status_code=204)
def delete_evaluation(release_id: PathId, evaluation_id: PathId, caller: Caller) -> None:
    """One's own, or for a manager anyone's."""
    with caller.writing() as (db, user):
        release = watched_release(db, user, release_id)
        found = select(Evaluation).filter_by(id=evaluation_id, release_id=release.id)
        if evaluation := db.scalar(found):
            if evaluation.user_id != user.id:
                managed_dataset(db, user, release.dataset_id)
            db.delete(evaluation)


def _require_ready(db: Session, user: User, release_id: int) -> None:
    if (release := watched_release(db, user, release_id)).state != "ready":
        raise ConflictError(release.failure or "The release is still being built.", release.state)


def _view(evaluation: Evaluation, username: str) -> EvaluationView:
    names = EvaluationView.model_fields.keys() - {"username"}
    return EvaluationView(**{name: getattr(evaluation, name) for name in names}, username=username)
