"""Takes people's answers on to an item's next revision."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import lifecycle
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TargetRow, targets_of
from midrib.server.core.schemas import Answer
from midrib.server.store.database import now
from midrib.server.store.tables import ManagerOverrides, Review, Submission, Target, Task
from midrib.skeleton.choice import Choice

# These fields of a target's answer mean nothing on another axis. All others are transferred.
TIED_TO_AXIS = frozenset({*Choice._fields, "method", "parameter", "history", "step"})

_Positions = dict[int, int]  # of one target, by the earlier revisions that have had it


def transfer_to_same_axes(db: Session, item_id: int) -> None:
    """To a locked item's new revision, if earlier ones have had each of its targets."""
    revision = lifecycle.lock_item(db, item_id).revision
    targets, earlier = targets_of(db, item_id, revision), defaultdict[Any, _Positions](dict)
    found = select(Target.shape, Target.axis, Target.revision, Target.position)
    for shape, axis, own, position in db.execute(found.filter_by(item_id=item_id)):
        if own != revision:
            earlier[shape, axis][own] = position
    positions = [earlier[target.shape, target.axis] for target in targets]
    if positions and all(positions):
        _carry_answers(db, item_id, revision, targets, positions)
        _carry_marks(db, item_id, revision, positions)
        lifecycle.refresh_status(db, [item_id])


def _carry_answers(
    db: Session,
    item_id: int,
    revision: int,
    targets: list[TargetRow],
    positions: list[_Positions],
) -> None:
    """For each target, a person's latest vote on it, or else their draft."""
    people = defaultdict[int, list[tuple[Task, Submission | None]]](list)
    for task, submission in transferable_answers(db, item_id, set[int]().union(*positions)):
        people[task.user_id].append((task, submission))
    openings = [suggested_choice(db, own, persist=True) for own in targets] if people else []
    for answered in people.values():
        answered.sort(key=lambda own: (own[0].submission_id or 0, own[0].id), reverse=True)
        chosen, is_whole = [], True
        for target, opening, at in zip(targets, openings, positions, strict=True):
            last, vote = next((own for own in answered if own[0].revision in at), (None, None))
            answer = vote.answer if vote else last and last.draft
            choice = answer["targets"][at[last.revision]] if last and answer else opening.fields
            chosen.append(choice | {"id": target.id})
            is_whole &= vote is not None
        transfer_answer(db, answered[0][0], revision, chosen, openings, is_whole=is_whole)


def _carry_marks(db: Session, item_id: int, revision: int, positions: list[_Positions]) -> None:
    """A review is carried if each target has had one."""
    found = select(ManagerOverrides, Review).outerjoin(
        Review, Review.id == ManagerOverrides.review_id
    )
    found = found.where(
        ManagerOverrides.item_id == item_id,
        ManagerOverrides.revision.in_(set[int]().union(*positions)),
    )
    marked = db.execute(found.order_by(ManagerOverrides.revision.desc())).all()
    # Where votes have replaced a review for good, they have replaced the earlier ones too.
    unreviewed = [row.Marks.revision for row in marked if not row.Review]
    replaced = select(func.max(Review.id)).filter_by(item_id=item_id)
    last_replaced = db.scalar(replaced.where(Review.revision.in_(unreviewed))) or 0
    reviewed = [row for row in marked if row.Review and row.Review.id > last_replaced]
    reviewed.sort(key=lambda row: -row.Review.id)
    latest = [next((own for _, own in reviewed if own.revision in at), None) for at in positions]
    choices = [
        own.choices[at[own.revision]] for own, at in zip(latest, positions, strict=True) if own
    ]
    if len(choices) == len(positions):
        marks, review = reviewed[0]
        heir = Review(item_id=item_id, revision=revision, user_id=review.user_id)
        heir.tips, heir.markups = (
            [list(own.tips) for own in choices],
            [own.markup for own in choices],
        )
        db.add(heir)
        db.flush()
        lifecycle.overrides_transferred(db, item_id, marks, heir)
    elif marked:
        lifecycle.overrides_transferred(db, item_id, marked[0][0], None)


def transferable_answers(
    db: Session, item_id: int, revisions: Collection[int]
) -> list[tuple[Task, Submission | None]]:
    """The votes on those revisions, and the tasks that have only a draft."""
    answered = (
        select(Task, Submission)
        .outerjoin(Submission, Submission.id == Task.submission_id)
        .where(Task.item_id == item_id, Task.revision.in_(revisions), Task.kind == "prune")
        .where((Task.state == "submitted") | (Task.state == "open") & Task.draft.is_not(None))
    )
    return [(task, submission) for task, submission in db.execute(answered.order_by(Task.id))]


def with_mapped_choice(answered: dict[str, Any], target_id: int, choice: Choice) -> dict[str, Any]:
    """One target of an answer, moved to a new axis on which its skeleton is `choice`."""
    kept = {name: value for name, value in answered.items() if name not in TIED_TO_AXIS}
    return kept | choice.fields | {"id": target_id}


def transfer_answer(
    db: Session,
    task: Task,
    revision: int,
    targets: Sequence[dict[str, Any]],
    openings: Sequence[Choice],
    *,
    is_whole: bool,
) -> None:
    """One that is not whole becomes a draft. The caller then settles the item."""
    answer = Answer.model_validate({"targets": targets}).model_dump(mode="json")
    heir = Task(dataset_id=task.dataset_id, item_id=task.item_id, revision=revision)
    heir.user_id, heir.kind, heir.leased_until = task.user_id, "prune", now()
    db.add(heir)
    if is_whole:
        heir.state, heir.is_carried, heir.voted_at = "submitted", True, task.voted_at
        heir.has_seen_outcome = task.has_seen_outcome
        db.flush()
        opening = [list(own.tips) for own in openings]
        db.add(submission := Submission(task_id=heir.id, answer=answer, suggestion=opening))
        db.flush()
        heir.submission_id = submission.id
    else:
        heir.draft = answer
    db.flush()
