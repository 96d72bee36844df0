"""Adds, lists and deletes a release's results.

A result scores either uploaded predictions, or a baseline: a detector that the server trains.
"""

from pathlib import PurePosixPath
from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.choices import Split
from midrib.formats.gt.splits import default_split
from midrib.formats.release.card import read_card
from midrib.formats.release.inventory import Inventory
from midrib.formats.stored.model_card import MODELS, RunSettings, models_for, scored_split
from midrib.limits import MIN_TRAINING_PICTURES
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.page_wording import without_options, without_paths
from midrib.server.features.releases.jobs import (
    BASELINE,
    EVALUATION,
    BaselineJob,
    cancel_result_jobs,
)
from midrib.server.features.releases.results.schemas import (
    Baseline,
    BaselineOffer,
    EvaluationForm,
    EvaluationView,
    NewBaseline,
    OfferedModel,
)
from midrib.server.jobs.kinds import subjects
from midrib.server.jobs.presence import live_services
from midrib.server.store.scratch import new_stream_name
from midrib.server.store.storage import StoredFiles
from midrib.server.store.tables import Dataset, Evaluation, Release, User

_REMEDY = "Finish more items, or give them splits in the gallery. Then make a new release."


def create_evaluation(
    db: Session, user: Identity, release_id: int, files: StoredFiles, form: EvaluationForm
) -> EvaluationView:
    name = form.name or PurePosixPath(files[0][0]).stem[:120] or "Predictions"
    columns = {"release_id": release_id, "user_id": user.id, "split": form.split}
    db.add(evaluation := Evaluation(**columns, name=name, files=files))
    db.flush()
    EVALUATION.add(db, subjects([evaluation.id]))
    return view_evaluation(evaluation, user.username)


def list_evaluations(db: Session, release: Release) -> list[EvaluationView]:
    query = select(Evaluation, User.username).join(User).where(Evaluation.release_id == release.id)
    return [view_evaluation(*row) for row in db.execute(query.order_by(Evaluation.id.desc()))]


def delete_evaluation(db: Session, user: Identity, release: Release, evaluation_id: int) -> None:
    query = select(Evaluation).filter_by(id=evaluation_id, release_id=release.id)
    if evaluation := db.scalar(query):
        if evaluation.user_id != user.id:
            managed_dataset(db, user, release.dataset_id)
        db.delete(evaluation)
        cancel_result_jobs(db, evaluation_id)
        sweep_soon(db)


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


def baseline_offer(db: Session, release: Release) -> BaselineOffer:
    card = read_card(release.card) if release.card else Inventory()
    splits = {name: count for name, count in card.splits.items() if count}
    pictures, split, obstacles = splits.get("train", 0), scored_split(splits), []
    if default_split(name for name in get_args(Split) if name in splits):
        pictures = card.items
    structure, has_images = (
        db.get_one(Dataset, release.dataset_id).structure,
        "image" in release.include,
    )
    names = models_for(structure, has_images=has_images)
    names += ["unet"] if has_images else []
    if pictures and pictures < MIN_TRAINING_PICTURES and "thin" in names:
        names = ["thin"]
    least = 1 if "thin" in names else MIN_TRAINING_PICTURES
    if pictures < least or split is None:
        obstacles.append(
            f"Training needs at least {least} item{'s' * (least > 1)} with GT in the split train, "
            f"and one in val or test to score on. This release has {pictures} to train on, and "
            f"{splits.get('val', 0) + splits.get('test', 0)} to score on. {_REMEDY}"
        )
    if "gpu" not in live_services(db):
        obstacles.append(
            "No worker has the models. Whoever runs this server can install them with "
            "`pip install '.[models]'` in Midrib's folder, and start it again."
        )
    models = [
        OfferedModel(
            model=model, title=defaults.title, backbone=defaults.backbone, reads=defaults.reads
        )
        for model, defaults in ((name, MODELS[name]) for name in names)
    ]
    return BaselineOffer(obstacles=obstacles, pictures=pictures, split=split, models=models)


def create_baseline(
    db: Session, user: Identity, release: Release, body: NewBaseline
) -> EvaluationView:
    offered = baseline_offer(db, release)
    if offered.obstacles:
        raise ConflictError(" ".join(offered.obstacles))
    model = body.model or offered.models[0].model
    if all(option.model != model for option in offered.models):
        if MODELS[model].reads == "image" and "image" not in release.include:
            reason = "needs pictures. Make a release with the part image."
        elif model == "thin":
            reason = "is for networks and trees. Choose another model."
        else:
            reason = f"needs at least {MIN_TRAINING_PICTURES} items in the split train. {_REMEDY}"
        raise ConflictError(f"{MODELS[model].title} {reason}")
    settings = RunSettings.of(model, backbone=body.backbone, minutes=body.minutes)
    evaluation = Evaluation(
        release_id=release.id,
        user_id=user.id,
        name=f"{settings.title}, {body.minutes:g} min",
        split=offered.split,
        files=[],
        baseline=Baseline(settings=settings).model_dump(),
    )
    db.add(evaluation)
    db.flush()
    BASELINE.add(db, [BaselineJob(id=evaluation.id, stream=new_stream_name())])
    return view_evaluation(evaluation, user.username)


def trained_model(db: Session, release: Release, evaluation_id: int) -> tuple[str, int, str]:
    """Return the digest, the size and the name of the model's zip."""
    evaluation = db.scalar(select(Evaluation).filter_by(id=evaluation_id, release_id=release.id))
    if evaluation is None or evaluation.baseline is None:
        raise NotFoundError("This release has no such baseline.")
    if (size := Baseline.model_validate(evaluation.baseline).size) is None:
        raise ConflictError(evaluation.failure or "It is still being trained.")
    return evaluation.files[0][1], size, evaluation.name
