"""Detectors that the server trains on a release. Each is one of the release's results."""

from typing import get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.choices import Split
from midrib.formats.gt.splits import default_split
from midrib.formats.stored.model_card import MODELS, RunSettings, scored_split
from midrib.limits import MIN_TRAINING_PICTURES
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError, NotFoundError
from midrib.server.features.releases.jobs import BASELINE, BaselineJob
from midrib.server.features.releases.results.actions import view_evaluation
from midrib.server.features.releases.schemas import (
    Baseline,
    BaselineOffer,
    EvaluationView,
    NewBaseline,
    OfferedModel,
)
from midrib.server.jobs.presence import live_services
from midrib.server.store.scratch import new_stream_name
from midrib.server.store.tables import Evaluation, Release

_REMEDY = "Finish more items, or give them splits in the gallery. Then make a new release."


def baseline_offer(db: Session, release: Release) -> BaselineOffer:
    splits = {name: own for name, own in (release.card or {}).get("splits", {}).items() if own}
    pictures, split, obstacles = splits.get("train", 0), scored_split(splits), []
    if default_split(name for name in get_args(Split) if name in splits):
        pictures = (release.card or {}).get("items", 0)
    if pictures < MIN_TRAINING_PICTURES or split is None:
        obstacles.append(
            f"Training needs at least {MIN_TRAINING_PICTURES} items with GT in the split train, "
            f"and one in val or test to score on. This release has {pictures} to train on, and "
            f"{splits.get('val', 0) + splits.get('test', 0)} to score on. {_REMEDY}"
        )
    if "gpu" not in live_services(db):
        obstacles.append(
            "No worker has the models. Whoever runs this server can install them with "
            "`pip install '.[models]'` in Midrib's folder, and start it again."
        )
    models = [
        OfferedModel(model=model, title=own.title, backbone=own.backbone, reads=own.reads)
        for model, own in MODELS.items()
        if own.reads in ("shape", *release.include)
    ]
    return BaselineOffer(obstacles=obstacles, pictures=pictures, split=split, models=models)


def create_baseline(
    db: Session, user: Identity, release: Release, body: NewBaseline
) -> EvaluationView:
    offered = baseline_offer(db, release)
    if offered.obstacles:
        raise ConflictError(" ".join(offered.obstacles))
    model = body.model or offered.models[0].model
    if all(own.model != model for own in offered.models):
        raise ConflictError(
            f"{MODELS[model].title} needs pictures. Make a release with the part image."
        )
    settings = RunSettings.of(model, backbone=body.backbone, minutes=body.minutes)
    evaluation = Evaluation(
        release_id=release.id,
        user_id=user.id,
        name=f"{MODELS[model].title} on {settings.backbone}, {body.minutes:g} min",
        split=offered.split,
        files=[],
        baseline=Baseline(settings=settings).model_dump(),
    )
    db.add(evaluation)
    db.flush()
    BASELINE.add(db, [BaselineJob(id=evaluation.id, stream=new_stream_name())])
    return view_evaluation(evaluation, user.username)


def trained_model(db: Session, release: Release, evaluation_id: int) -> tuple[str, int, str]:
    """The digest, the size and the name of its zip."""
    found = db.scalar(select(Evaluation).filter_by(id=evaluation_id, release_id=release.id))
    if found is None or found.baseline is None:
        raise NotFoundError("This release has no such baseline.")
    if (size := Baseline.model_validate(found.baseline).size) is None:
        raise ConflictError(found.failure or "It is still being trained.")
    return found.files[0][1], size, found.name
