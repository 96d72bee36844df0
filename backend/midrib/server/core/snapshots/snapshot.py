"""A snapshot is a dataset at one moment: everything that its GT folder depends on.

It holds the inputs of each item's decision and not the decision, so it is right even if the workers
are behind.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.choices import Split, Structure
from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.scale import Scale
from midrib.formats.release.inventory import REASONS, Reason
from midrib.formats.stored.extras import CATEGORIES
from midrib.server.core.dataset_settings import NewDataset
from midrib.server.core.items.scales import scale_of
from midrib.server.core.items.status import read_status_inputs
from midrib.server.core.items.voting import ballots
from midrib.server.core.items.voting.decision_rules import DecisionInputs, quorum_of
from midrib.server.site import Site
from midrib.server.store.database import Database, execute_core
from midrib.server.store.tables import (
    PRUNE,
    WITHDRAWN,
    Dataset,
    Illustration,
    Item,
    Review,
    Submission,
    Target,
    Task,
)

_PAGE = 2000


class DroppedShape(BaseModel):
    label: str
    shape: str  # the digest of a PNG


class SnapshotItem(BaseModel):
    id: int
    name: str
    split: Split | None
    is_outlined_by_model: bool
    picture: str
    size: tuple[int, int]
    case: DecisionInputs
    # The agreements of `votes_to_compare`, if they were known. Version 1 lacks them.
    first_agreements: list[float | None] | None = None
    is_known_tree: bool = False  # a job has found that its votes make one
    unusable_in_review: list[int] = []  # the positions of those targets in `case.review_id`
    submissions: list[int]  # for its history: all submissions of its prune tasks
    last_revision: int
    scale: Scale = Scale()
    is_scale_set_for_item: bool = False  # by a person
    labels: list[str] = []  # of its targets
    extras: str | None = None  # the digest of its ignored objects and COCO ids
    categories: str | None = None  # the digest of those of its COCO file
    dropped: dict[int, DroppedShape] = {}  # by position among all the targets in its files


class Snapshot(BaseModel):
    format_version: Literal[1, 2] = 2
    dataset_id: int
    settings: dict[str, Any]
    illustrations: dict[str, str]  # the digests of the guidelines' pictures, by path
    items: list[SnapshotItem]  # those that are decided, or may turn out to be
    left_out: dict[Reason, list[str]] = {}  # the names of all the others

    @property
    def structure(self) -> Structure:
        structure: Structure = self.settings.get("structure", "shape")
        return structure


def read_snapshot(site: Site, digest: str) -> Snapshot:
    """Read a snapshot that any version has stored, and bring it up to date.

    Most fields that an older one lacks have a default. Its labels come from the database, because
    nobody could change a label at that time.
    """
    snapshot = Snapshot.model_validate_json(site.storage.read(digest))
    unlabelled = [item for item in snapshot.items if "labels" not in item.model_fields_set]
    for start in range(0, len(unlabelled), _PAGE):
        page = unlabelled[start : start + _PAGE]
        with site.read() as db:
            labels = _labels_of(db, [item.id for item in page])
        for item in page:
            item.labels = labels[item.id, item.case.revision]
    return snapshot


def take_snapshot(
    database: Database, dataset_id: int, contents: FolderContents, item_id: int | None = None
) -> Snapshot:
    with database.snapshot() as connection, Session(connection) as db:
        dataset = db.get_one(Dataset, dataset_id)
        contents.check_for(dataset.structure)
        pictures = db.scalars(select(Illustration).filter_by(dataset_id=dataset_id))
        items = list(_items(db, dataset, item_id, contents.needs("history")))
        return Snapshot(
            dataset_id=dataset_id,
            settings=NewDataset.model_validate(dataset).model_dump(),
            illustrations={p.path: p.digest for p in pictures if p.path in dataset.guidelines},
            items=items,
            left_out=_left_out(db, dataset, items) if item_id is None else {},
        )


def _labels_of(db: Session, item_ids: Collection[int]) -> dict[tuple[int, int], list[str]]:
    """Return the targets' labels, by item and revision."""
    query = select(Target.item_id, Target.revision, Target.label).where(
        Target.item_id.in_(item_ids)
    )
    labels = defaultdict(list)
    for item_id, revision, label in execute_core(db, query.order_by(Target.position)):
        labels[item_id, revision].append(label)
    return labels


def _left_out(db: Session, dataset: Dataset, items: list[SnapshotItem]) -> dict[Reason, list[str]]:
    included, names = {item.id for item in items}, defaultdict[Reason, list[str]](list)
    query = select(Item.id, Item.name, Item.state).filter_by(dataset_id=dataset.id)
    for item_id, name, state in execute_core(db, query):
        if item_id not in included:
            names[state if state in REASONS else "votes"].append(name)
    return names


def _items(
    db: Session, dataset: Dataset, only: int | None, with_history: bool
) -> Iterator[SnapshotItem]:
    columns = Item.name, Item.split, Item.is_outlined_by_model, Item.picture, Item.last_revision
    categories = Item.files[CATEGORIES].as_string().label("categories")
    query = (
        select(Item.id, *columns, Item.width, Item.height, Item.pixel_size, Item.unit)
        .add_columns(Item.pixel_height, Item.stated_scale)
        .add_columns(Item.extras, categories, Item.dropped_targets)
        .filter_by(dataset_id=dataset.id, stage="shaped", failure=None)
    )
    query = query.filter_by(is_set_aside=False)
    query = query if only is None else query.where(Item.id == only)
    last = 0
    while page := execute_core(
        db, query.where(Item.id > last).order_by(Item.id).limit(_PAGE)
    ).all():
        rows, last = {row.id: row for row in page}, page[-1].id
        submissions = _submissions(db, rows.keys()) if with_history else {}
        labels = _labels_of(db, rows.keys())
        dropped = dropped_shapes(db, {row.id: row.dropped_targets or {} for row in page})
        items = read_status_inputs(db, rows.keys())
        unusable = _unusable_in(db, {inputs.decision_inputs.review_id for inputs in items})
        for inputs in items:
            key = quorum_of(inputs.decision_inputs, inputs.known_agreements).decision_key
            if key and inputs.stored.state != "reviewing":
                row = rows[inputs.item_id]
                yield SnapshotItem(
                    **row._asdict(),
                    size=(row.width, row.height),
                    scale=(chosen := scale_of(row, dataset)).scale,
                    is_scale_set_for_item=chosen.source == "item",
                    case=_without_hashes(inputs.decision_inputs),
                    labels=labels[row.id, inputs.decision_inputs.revision],
                    first_agreements=inputs.known_agreements,
                    is_known_tree=key.must_be_tree and inputs.stored.state == "final",
                    unusable_in_review=unusable.get(inputs.decision_inputs.review_id, []),
                    dropped=dropped[row.id],
                    submissions=submissions.get(row.id, []),
                )


def dropped_shapes(
    db: Session, ids_by_item: dict[int, dict[str, int]]
) -> dict[int, dict[int, DroppedShape]]:
    query = select(Target.id, Target.label, Target.shape).where(
        Target.item_id.in_([item_id for item_id, ids in ids_by_item.items() if ids])
    )
    targets = {row.id: row for row in execute_core(db, query)}
    return {
        item_id: {int(at): DroppedShape(**targets[each]._asdict()) for at, each in ids.items()}
        for item_id, ids in ids_by_item.items()
    }


def _without_hashes(inputs: DecisionInputs) -> DecisionInputs:
    """A release keeps its snapshot, which must not give away a vote that is erased later."""
    return replace(inputs, ballots=ballots.numbered(inputs.ballots))


def _unusable_in(db: Session, review_ids: set[int | None]) -> dict[int | None, list[int]]:
    """Return, by review, the positions of the targets that it calls unusable."""
    reviews = db.scalars(select(Review).where(Review.id.in_(review_ids - {None})))
    return {
        review.id: [position for position, choice in enumerate(review.choices) if choice is None]
        for review in reviews
    }


def _submissions(db: Session, item_ids: Collection[int]) -> dict[int, list[int]]:
    query = select(Task.item_id, Submission.id).join(Submission, Submission.task_id == Task.id)
    by_item = defaultdict(list)
    for item_id, submission_id in execute_core(
        db, query.where(Task.item_id.in_(item_ids), Task.kind.in_([PRUNE, WITHDRAWN]))
    ):
        by_item[item_id].append(submission_id)
    return by_item
