"""Relabels, drops and restores one target of a locked item.

Dropping and restoring make a revision from copies of targets. Their axes are the very same, so
every choice that was made on them carries over.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import inspect, select
from sqlalchemy.orm import Session, undefer

from midrib.server.features.review.shapes import position_of
from midrib.server.store.tables import Dataset, Item, Marks, Review, Submission, Target, Task
from midrib.server.work import life
from midrib.server.work.carrying import carriable, carry_answer
from midrib.server.work.labels import kept_positions, source_position
from midrib.server.work.openings import opening_choice
from midrib.server.work.refusals import ConflictError
from midrib.server.work.targets import targets_of


def relabel(db: Session, item: Item, target_id: int, label: str) -> None:
    position = source_position(item.dropped_targets, position_of(db, item, target_id))
    life.curated(
        db, {item.id: {"target_labels": {**(item.target_labels or {}), str(position): label}}}
    )


def drop(db: Session, item: Item, target_id: int) -> None:
    position = source_position(item.dropped_targets, position_of(db, item, target_id))
    if db.get_one(Dataset, item.dataset_id).is_study:
        raise ConflictError("In a study that would lose the picks. Set the item aside instead.")
    item.dropped_targets = {**(item.dropped_targets or {}), str(position): target_id}
    _revise(
        db, item, [own.id for own in targets_of(db, item.id, item.revision) if own.id != target_id]
    )


def restore(db: Session, item: Item, target_id: int) -> None:
    dropped = item.dropped_targets or {}
    if item.stage != "shaped" or target_id not in dropped.values():
        raise ConflictError("The item has no such dropped target now.", "changed")
    current = (own.id for own in targets_of(db, item.id, item.revision))
    ids = dict(zip(kept_positions(dropped), current, strict=False))
    ids |= {int(position): own for position, own in dropped.items() if own == target_id}
    item.dropped_targets = {at: own for at, own in dropped.items() if own != target_id} or None
    _revise(db, item, [ids[position] for position in sorted(ids)])


def _revise(db: Session, item: Item, target_ids: Sequence[int]) -> None:
    originals = [db.get_one(Target, own, options=[undefer("*")]) for own in target_ids]
    last = item.revision
    life.shape_ready(db, item, copies := [_copy(own) for own in originals])
    db.refresh(item)
    if copies:
        revisions = {last, *(own.revision for own in originals)}
        _carry_answers(db, item, revisions, originals)
        _carry_marks(db, item, last, originals)
        life.settle(db, [item.id])


def _copy(target: Target) -> Target:
    names = set(inspect(Target).columns.keys()) - {"id", "created_at"}
    return Target(**{name: getattr(target, name) for name in names})


def _carry_answers(db: Session, item: Item, revisions: set[int], originals: list[Target]) -> None:
    people: dict[int, dict[int, tuple[Task, Submission | None]]] = {}
    for task, submission in carriable(db, item.id, revisions):
        people.setdefault(task.user_id, {})[task.revision] = task, submission
    copies = targets_of(db, item.id, item.revision) if people else []
    openings = [opening_choice(db, own, fixes=True) for own in copies]
    for answered in people.values():
        latest, _ = answered[max(answered)]
        targets, is_whole = [], True
        for original, copy, opening in zip(originals, copies, openings, strict=True):
            earlier, submission = answered.get(original.revision, (None, None))
            answer = submission.answer if submission else earlier and earlier.draft
            chosen = answer["targets"][original.position] if answer else opening.fields
            targets.append(chosen | {"id": copy.id})
            is_whole &= submission is not None
        carry_answer(db, latest, item.revision, targets, openings, is_whole=is_whole)


def _carry_marks(db: Session, item: Item, last: int, originals: list[Target]) -> None:
    """A review is carried if each target has had one."""
    marks = {own.revision: own for own in db.scalars(select(Marks).filter_by(item_id=item.id))}

    def reviewed() -> Iterator[tuple[Review, dict[str, Any]]]:
        for own in originals:
            if own.revision in marks and (review_id := marks[own.revision].review_id):
                review = db.get_one(Review, review_id)
                yield review, review.choices[own.position].fields

    heir = None
    if len(found := list(reviewed())) == len(originals):
        heir = Review(item_id=item.id, revision=item.revision, user_id=found[0][0].user_id)
        heir.tips = [choice.pop("tips") for _, choice in found]
        heir.markups = [markup for _, markup in found]
        db.add(heir)
        db.flush()
    if standing := marks.get(last) or marks.get(originals[0].revision):
        life.marks_carried(db, item.id, standing, heir)
