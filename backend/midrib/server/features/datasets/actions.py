"""Creates, changes, shows and deletes datasets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from typing import get_args

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.choices import default_masks, default_rule
from midrib.formats.gt.scale import parse_scale
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import (
    Membership,
    add_member,
    can_create_datasets,
    get_membership,
)
from midrib.server.core.access.teams import refresh_open_teams
from midrib.server.core.dataset_model.models import switch_changed
from midrib.server.core.dataset_settings import NewDataset
from midrib.server.core.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from midrib.server.core.items import counters, dataset_refresh
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.items.outlines import reconsider_proposals
from midrib.server.core.items.suggestions import discard_fit
from midrib.server.core.items.voting.decision_rules import DecisionInputs
from midrib.server.core.members.workload import record_outcome_of
from midrib.server.core.tasks import qualifying
from midrib.server.features.datasets.jobs import LIMBS, PURGE, RESUGGEST
from midrib.server.features.datasets.schemas import (
    ChangeableSettings,
    DatasetChange,
    DatasetView,
    Progress,
)
from midrib.server.jobs.kinds import subjects
from midrib.server.store.database import now
from midrib.server.store.tables import (
    Dataset,
    Item,
    ItemState,
    Member,
    Review,
    Submission,
    Target,
    Task,
)

_BY_PAGE = {"yield_per": 200}
_PASS_MARK_SETTINGS = {"pass_agreement", "training_items"}
_NULLABLE = ("accept_score", "pixel_size", "pixel_height")


def create_dataset(db: Session, user: Identity, settings: NewDataset) -> Membership:
    if not can_create_datasets(db, user):
        raise ForbiddenError("Only admins and managers may create a dataset.")
    if settings.is_study and settings.source == "image":
        raise InvalidError("A study needs shapes. Outline the photographs in a dataset first.")
    if settings.is_study and settings.structure != "shape":
        raise InvalidError("A study can only use shapes, not networks or trees.")
    dataset = Dataset(**settings.model_dump())
    if "masks" not in settings.model_fields_set:
        dataset.masks = default_masks(settings.structure)
    if "rule" not in settings.model_fields_set:
        dataset.rule = default_rule(settings.structure)
    if "outliner_prunes" not in settings.model_fields_set:
        dataset.outliner_prunes = settings.structure != "shape" and settings.votes_needed == 1
    _check_dependent_settings(dataset)
    db.add(dataset)
    db.flush()
    add_member(db, dataset.id, user.id, "manager")
    return get_membership(db, user, dataset.id)


def change_dataset(db: Session, dataset: Dataset, change: DatasetChange) -> None:
    if change.model_fields_set & _PASS_MARK_SETTINGS:
        qualifying.lock_failed_memberships(
            db, dataset.id
        )  # members' locks come before the dataset's
    db.refresh(dataset, with_for_update={"key_share": True})
    changed = _differences(dataset, change)
    if changed.get("pixel_size", True) is None:
        changed |= {"unit": "px", "pixel_height": None}
    # If a colleague has made the very same change, there is no conflict.
    agreed = change.model_fields_set - changed.keys()
    if change.as_read and (stale := _differences(dataset, change.as_read).keys() - agreed):
        names = ", ".join(sorted(name.replace("_", " ") for name in stale))
        raise ConflictError(
            f"Nothing was saved, because someone else has just changed these settings: {names}.",
            "stale",
        )
    dropped = set(dataset.labels).difference(
        dataset.labels if change.labels is None else change.labels
    )
    if used := dropped and dropped.intersection(_labels_in_use(db, dataset.id)):
        raise ConflictError(
            f"Someone has given a strand the label {min(used)!r}, so it has to stay."
        )
    if dropped:  # drafts may still have them
        dataset.removed_labels = sorted(dropped.union(dataset.removed_labels))
    for name, value in changed.items():
        setattr(dataset, name, value)
    _check_dependent_settings(dataset)
    if changed.get("accept_score") is not None:
        reconsider_proposals(db, dataset.id)
    if "trains_model" in changed:
        switch_changed(db, dataset.id)
    if changed.keys() & {"learns", "extra_tips"}:
        discard_fit(db, dataset)
    if changed.keys() & _PASS_MARK_SETTINGS:
        for membership in qualifying.lock_failed_memberships(db, dataset.id):
            qualifying.pass_or_fail(db, membership, is_rescored=True)
            record_outcome_of(db, db.get_one(Member, membership.member_id))
    if changed.get("workspace") in ("grid", "choice") and dataset.structure == "shape":
        LIMBS.add(db, subjects([dataset.id]))
    if "strands_cross" in changed and dataset.structure != "shape":
        RESUGGEST.add(db, subjects([dataset.id]))
    if "votes_needed" in changed:
        refresh_open_teams(db, dataset.id)
    if changed.keys() & {field.name for field in fields(DecisionInputs)}:
        dataset_refresh.rules_changed(db, dataset.id)


def _labels_in_use(db: Session, dataset_id: int) -> Iterator[str]:
    """Yields the labels that people gave. One that an item came with stays on it, listed or not."""
    imported = defaultdict[int, set[str]](set)
    networks = select(Item.id, Target.network).join_from(Target, Item, IS_CURRENT_TARGET)
    for item_id, network in db.execute(
        networks.where(Item.dataset_id == dataset_id), execution_options=_BY_PAGE
    ):
        imported[item_id].update(network["markup"].get("labels", ()) if network else ())
    answers = select(Task.item_id, Submission.answer).join_from(
        Submission, Task, Task.submission_id == Submission.id
    )
    for item_id, answer in db.execute(
        answers.where(Task.dataset_id == dataset_id), execution_options=_BY_PAGE
    ):
        given = {label for target in answer["targets"] for label in target.get("labels", ())}
        yield from given - imported[item_id]
    reviews = select(Item.id, Review.markups).join_from(Review, Item)
    for item_id, markups in db.execute(
        reviews.where(Item.dataset_id == dataset_id), execution_options=_BY_PAGE
    ):
        given = {label for markup in markups or () for label in markup.get("labels", ())}
        yield from given - imported[item_id]


def _check_dependent_settings(dataset: Dataset) -> None:
    """Checks the settings that depend on each other, and switches learning off for a network."""
    parse_scale(dataset.pixel_size, dataset.unit, dataset.pixel_height)
    if dataset.labels and dataset.structure == "shape":
        raise InvalidError("Labels are for strands, so they need the structure network or tree.")
    if len({label.casefold() for label in dataset.labels}) < len(dataset.labels):
        raise InvalidError("A label is listed twice.")
    if dataset.trains_model and dataset.is_study:
        raise InvalidError("A study has no finished pictures to learn from.")
    if dataset.trains_model and not dataset.shows_photographs:
        raise InvalidError("A model learns from photographs, and this dataset has none.")
    dataset.learns &= dataset.structure == "shape"  # a network's suggestion keeps every branch


def _differences(dataset: Dataset, settings: ChangeableSettings) -> dict[str, object]:
    return {
        name: value
        for name, value in settings.model_dump(exclude_unset=True, exclude={"as_read"}).items()
        if value != getattr(dataset, name) and (value is not None or name in _NULLABLE)
    }


def view_dataset(db: Session, membership: Membership) -> DatasetView:
    dataset = db.get_one(Dataset, membership.dataset_id)
    is_new = (
        membership.role == "annotator"
        and not db.get_one(Member, membership.member_id).has_read_guidelines
    )
    return DatasetView(
        **NewDataset.model_validate(dataset).model_dump(),
        id=dataset.id,
        role=membership.role,
        has_unread_guidelines=is_new and bool(dataset.guidelines.strip()),
        progress=progress_for(db, membership),
    )


def progress_for(db: Session, membership: Membership) -> Progress:
    """Hides the counts of votes from someone who gets hidden gold.

    An answer to gold changes none of them, which would give it away.
    """
    progress = count_progress(db, membership.dataset_id)
    if membership.gets_hidden_gold:
        progress.submissions = progress.votes_missing = 0
        progress.deciding = progress.reviewing = progress.final = 0
    return progress


def count_progress(db: Session, dataset_id: int) -> Progress:
    # Read this first, so that the totals include whatever the job finishes meanwhile.
    done, to_refresh = dataset_refresh.SETTLING.progress(db, dataset_id)
    totals = counters.totals(db, dataset_id)
    items = sum(totals[state] for state in get_args(ItemState)) - totals["aside"]
    totals["deciding"] = min(
        totals["deciding"] + (max(to_refresh - done, 1) if to_refresh else 0), items
    )
    return Progress.model_validate(totals | {"items": items, "submissions": totals["votes"]})


def restore_from_bin(db: Session, dataset: Dataset) -> None:
    unpurged = update(Dataset).filter_by(id=dataset.id, is_purged=False).values(deleted_at=None)
    if not db.scalar(unpurged.returning(Dataset.id)):
        raise NotFoundError("This dataset has just been permanently deleted.")
    switch_changed(db, dataset.id)


def put_in_bin(db: Session, dataset: Dataset) -> None:
    dataset.deleted_at = now()
    switch_changed(db, dataset.id)


def start_purge(db: Session, dataset: Dataset) -> None:
    dataset.is_purged = True
    PURGE.add(db, subjects([dataset.id]))
