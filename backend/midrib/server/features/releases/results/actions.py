"""Predictions, scored against a release."""

from pathlib import PurePosixPath

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.page_wording import without_options, without_paths
from midrib.server.features.releases.jobs import BASELINE, EVALUATION
from midrib.server.features.releases.schemas import EvaluationForm, EvaluationView
from midrib.server.jobs.kinds import subjects
from midrib.server.store.storage import StoredFiles
from midrib.server.store.tables import Evaluation, Release, User


def create_evaluation(
    db: Session, user: Identity, release_id: int, files: StoredFiles, form: EvaluationForm
) -> EvaluationView:
    name = form.name or PurePosixPath(files[0][0]).stem[:120] or "Predictions"
    own = {"release_id": release_id, "user_id": user.id, "split": form.split}
    db.add(evaluation := Evaluation(**own, name=name, files=files))
    db.flush()
    EVALUATION.add(db, subjects([evaluation.id]))
    return view_evaluation(evaluation, user.username)


def list_evaluations(db: Session, release: Release) -> list[EvaluationView]:
    found = select(Evaluation, User.username).join(User).where(Evaluation.release_id == release.id)
    return [view_evaluation(*row) for row in db.execute(found.order_by(Evaluation.id.desc()))]


def delete_evaluation(db: Session, user: Identity, release: Release, evaluation_id: int) -> None:
    found = select(Evaluation).filter_by(id=evaluation_id, release_id=release.id)
    if evaluation := db.scalar(found):
        if evaluation.user_id != user.id:
            managed_dataset(db, user, release.dataset_id)
        db.delete(evaluation)
        cancel_jobs(db, evaluation_id)
        sweep_soon(db)


def cancel_jobs(db: Session, *evaluation_ids: int) -> None:
    for kind in (EVALUATION, BASELINE):
        kind.cancel(db, *evaluation_ids)


def view_evaluation(evaluation: Evaluation, username: str) -> EvaluationView:
    names = EvaluationView.model_fields.keys() - {"username"}
    view = EvaluationView(**{name: getattr(evaluation, name) for name in names}, username=username)
    # The commands share these messages.
    view.failure = view.failure and without_paths(without_options(view.failure))
    if view.scores:
        view.scores.notes = [without_options(note) for note in view.scores.notes]
        for refused in view.scores.refused:
            refused.reason = without_options(refused.reason)
    return view
