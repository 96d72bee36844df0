"""Scores a dataset's models on pictures that they have not seen, and decides which one is used."""

from collections.abc import Callable, Mapping
from statistics import fmean

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from midrib.errors import InputError
from midrib.formats.stored.outlines import read_proposals
from midrib.models.detectors.learning import Learned
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model import models
from midrib.server.core.items.model_jobs import ProposingOrder, check_soon
from midrib.server.core.items.outlines import reconsider_proposals
from midrib.server.features.dataset_model.planning import MOST_SCORED
from midrib.server.features.dataset_model.truths import IS_USABLE, read_truth
from midrib.server.jobs.run import JobRun
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, DatasetModel, Item

_Scores = dict[str, tuple[str, float]]  # as in `DatasetModel.picture_scores`
# Below this, the general model does not know the dataset's objects, and is no rival.
_LOWEST_USEFUL_SCORE = 0.25


def judge_models(job: JobRun[ProposingOrder], load: Callable[[str], Learned]) -> None:
    site, order = job.site, job.payload
    with site.read() as db:
        is_of_shapes = db.get_one(Dataset, order.id).structure == "shape"
        usable = models.models_in(db, order.id, "current", "candidate")
        # A model that came after the check has had no check of its own yet.
        known = {model.id: model.picture_scores for model in usable if model.id in order.unseen}
    scores, failures = dict[int, _Scores](), dict[int, str]()
    for model in usable:
        if model.id in known and model.file:
            try:
                learned = load(model.file)
            except InputError as error:
                failures[model.id] = f"The model that was given cannot be used. {error}"
            else:
                scores[model.id] = _scored(job, learned, order.unseen[model.id], known[model.id])
    has_current = any(model.state == "current" for model in usable)
    is_first = is_of_shapes and bool(scores) and not has_current
    general = _general_scores(site, order) if is_first else None
    with site.write() as db:
        dataset = lock_dataset(db, order.id)
        for model in models.models_in(db, order.id, "current", "candidate"):
            if model.id in failures:
                model.state, model.failure = "failed", failures[model.id]
                check_soon(db, Dataset.id == order.id)
            elif model.id in scores:
                _store_scores(db, dataset, model, scores[model.id])
        for candidate in models.models_in(db, order.id, "candidate"):
            if candidate.id in scores and models.is_in_use(dataset, candidate):
                _settle(db, candidate, scores, general)
        trained_here = [
            each for each in models.models_in(db, order.id, "candidate") if not each.is_given
        ]
        for outdated in [each for each in trained_here if each.id in scores][:-1]:
            outdated.state = "skipped"
        models.discard_unused_files(db, order.id)


def _scored(
    job: JobRun[ProposingOrder], learned: Learned, unseen: Mapping[str, str], known: _Scores
) -> _Scores:
    scores = {}
    for done, (item, truth_key) in enumerate(unseen.items()):
        job.report(done, len(unseen))
        if item in known and known[item][0] == truth_key:
            scores[item] = known[item]
        elif truth := read_truth(job.site, int(item)):
            scores[item] = truth_key, learned.score(truth)
    return scores


def _general_scores(site: Site, order: ProposingOrder) -> dict[str, float] | None:
    """Scores the general model's proposals, which finished items still have.

    Returns None if it has made none in this dataset.
    """
    is_proposed = Item.dataset_id == order.id, Item.proposed_by == "general"
    proposed = select(Item.id, Item.proposals).where(*is_proposed, IS_USABLE)
    unseen = {int(item) for items in order.unseen.values() for item in items}
    with site.read() as db:
        rows = db.execute(proposed.order_by(Item.id.not_in(unseen)).limit(MOST_SCORED)).all()
        if not db.scalar(select(exists().where(*is_proposed))):
            return None
    scores = {}
    for item_id, digest in rows:
        if digest and (truth := read_truth(site, item_id)):
            found = read_proposals(site.storage.read(digest)).proposals
            scores[str(item_id)] = truth.score_of_objects(found)
    return scores


def _store_scores(db: Session, dataset: Dataset, model: DatasetModel, scores: _Scores) -> None:
    if scores and scores != model.picture_scores:
        had_proved_itself = models.has_proved_itself(model, dataset.accept_score)
        model.picture_scores, model.scored_pictures = scores, len(scores)
        model.score = fmean(score for _, score in scores.values())
        if models.has_proved_itself(model, dataset.accept_score) and not had_proved_itself:
            reconsider_proposals(db, dataset.id)


def _settle(
    db: Session,
    candidate: DatasetModel,
    scores: Mapping[int, _Scores],
    general: dict[str, float] | None,
) -> None:
    """Makes the candidate the current model or rejects it, unless it must wait for a picture."""
    current = models.current_model(db, candidate.dataset_id)
    of_candidate = scores[candidate.id]
    rival = (
        {item: s for item, (_, s) in scores.get(current.id, {}).items()}
        if current
        else general or {}
    )
    is_useless = not current and bool(rival) and fmean(rival.values()) < _LOWEST_USEFUL_SCORE
    if shared := of_candidate.keys() & rival.keys():
        candidate.compared_score = fmean(of_candidate[item][1] for item in shared)
        candidate.rival_score = fmean(rival[item] for item in shared)
        candidate.compared_pictures = len(shared)
        candidate.state = (
            "rejected" if candidate.compared_score < candidate.rival_score else "current"
        )
    elif not current and (general is None or is_useless):
        candidate.state = "current"
    else:
        return
    if current and candidate.state == "current":
        current.state = "replaced"
    # A training may have waited for this.
    check_soon(db, Dataset.id == candidate.dataset_id)
