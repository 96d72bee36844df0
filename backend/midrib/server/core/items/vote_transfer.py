"""Transfers votes, drafts and managers' overrides from earlier revisions of an item to a new one.

An answer is transferred whole, except for the fields that are named here. So a new field of an
answer is kept without any change to this module.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.fields import STORED
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TargetRow, targets_of
from midrib.server.core.items.voting import ballots
from midrib.server.core.schemas import TargetAnswer
from midrib.server.store.database import now
from midrib.server.store.tables import (
    PRUNE,
    Dataset,
    ManagerOverrides,
    Review,
    Submission,
    Target,
    Task,
)
from midrib.skeleton.choice import Choice

# These fields of a target's answer mean nothing on another axis.
TIED_TO_AXIS = frozenset({*Choice._fields, "method", "parameter", "history", "step"})
TIED_TO_AXIS |= {"unusable", "flag"}  # they were said of the old shape

_Positions = dict[int, int]  # one target's position in each earlier revision that has had it
_Answered = tuple[Task, Submission | None]  # with no submission, the task has a draft


def transfer_to_same_axes(db: Session, item_id: int, *, except_users: Collection[int] = ()) -> None:
    """Fills a locked item's new revision, if each of its targets was in an earlier one."""
    revision = lifecycle.lock_item(db, item_id).revision
    targets = targets_of(db, item_id, revision)
    earlier = defaultdict[tuple[str, str], _Positions](dict)
    found = select(Target.shape, Target.axis, Target.revision, Target.position)
    for row in db.execute(found.where(Target.item_id == item_id, Target.revision != revision)):
        earlier[row.shape, row.axis][row.revision] = row.position
    positions = [earlier[target.shape, target.axis] for target in targets]
    if positions and all(positions):
        _transfer_answers(db, item_id, revision, targets, positions, except_users)
        _transfer_overrides(db, item_id, revision, positions)
        lifecycle.refresh_status(db, [item_id])


def transferable_answers(db: Session, item_id: int, revisions: Collection[int]) -> list[_Answered]:
    """The votes and targets' flags on those revisions, and the tasks that have only a draft."""
    is_answered = (Task.state == "submitted") | (
        (Task.state == "flagged") & Task.target_flags.is_not(None)
    )
    answered = (
        select(Task, Submission)
        .outerjoin(Submission, (Submission.id == Task.submission_id) & is_answered)
        .where(Task.item_id == item_id, Task.revision.in_(revisions), Task.kind == PRUNE)
        .where(is_answered | (Task.state == "open") & Task.draft.is_not(None))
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
    suggestions: Sequence[Choice],
    *,
    lost: Collection[int],
) -> None:
    """Gives the task's holder a task on `revision`, with the same answer but for its `targets`.

    `lost` has the positions of the targets on which they must vote anew. They are asked again for
    those, and the rest counts. If nothing is left, the answer is a draft. The caller refreshes the
    item.
    """
    is_answered = task.state != "open"
    submission = db.get(Submission, task.submission_id) if is_answered else None
    answer = dict(_answer_of(task, submission))
    answer["active_ms"] = None  # the time has been counted for the earlier task
    answer.pop("editor_state", None)  # it describes the earlier targets
    new_task = Task(dataset_id=task.dataset_id, item_id=task.item_id, revision=revision)
    new_task.user_id, new_task.kind, new_task.leased_until = task.user_id, PRUNE, now()
    new_task.made_in = task.made_in
    db.add(new_task)
    kept = [fields for position, fields in enumerate(targets) if position not in lost]
    has_votes, has_flags = any(map(ballots.is_vote, kept)), any(each.get("flag") for each in kept)
    # Someone who has seen the outcome cannot add to their answer, so they start over.
    if (has_votes or has_flags) and not (lost and task.has_seen_outcome):
        answer["targets"] = [
            _stored(_abstaining(fields) if position in lost else fields)
            for position, fields in enumerate(targets)
        ]
        new_task.state = "submitted" if has_votes else "flagged"
        new_task.is_carried, new_task.voted_at = has_votes, task.voted_at
        new_task.has_seen_outcome = task.has_seen_outcome
        new_task.is_flag_dismissed = task.is_flag_dismissed
        structure = db.get_one(Dataset, task.dataset_id).structure
        rows = targets_of(db, task.item_id, revision)
        for name, value in ballots.columns_for(structure, rows, answer["targets"]).items():
            setattr(new_task, name, value)
        db.flush()
        suggested = [list(choice.tips) for choice in suggestions]
        db.add(vote := Submission(task_id=new_task.id, answer=answer, suggestion=suggested))
        db.flush()
        new_task.submission_id = vote.id
    else:
        answer["targets"] = [
            _stored({"id": fields["id"], **suggestion.fields} if fields.get("abstains") else fields)
            for fields, suggestion in zip(targets, suggestions, strict=True)
        ]
        new_task.draft = answer
    db.flush()


def _abstaining(fields: dict[str, Any]) -> dict[str, Any]:
    """Its skeleton stays, for the person to start from when they are asked again."""
    return fields | {"abstains": True, "flag": None, "unusable": False}


def _stored(fields: dict[str, Any]) -> dict[str, Any]:
    return TargetAnswer.model_validate(fields, context=STORED).model_dump(mode="json")


def _answer_of(task: Task, submission: Submission | None) -> dict[str, Any]:
    return submission.answer if submission else task.draft or {}


def _transfer_answers(
    db: Session,
    item_id: int,
    revision: int,
    targets: list[TargetRow],
    positions: list[_Positions],
    except_users: Collection[int],
) -> None:
    """For each target, a person keeps their latest vote on it, or else their draft."""
    by_person = defaultdict[int, list[_Answered]](list)
    for task, submission in transferable_answers(db, item_id, set[int]().union(*positions)):
        if task.user_id not in except_users:
            by_person[task.user_id].append((task, submission))
    if not by_person:
        return
    suggestions = [suggested_choice(db, target, persist=True) for target in targets]
    for answers in by_person.values():
        answers.sort(key=lambda pair: (pair[0].submission_id or 0, pair[0].id), reverse=True)
        chosen, lost = list[dict[str, Any]](), []
        for target, suggestion, position_in in zip(targets, suggestions, positions, strict=True):
            latest = (pair for pair in answers if pair[0].revision in position_in)
            source, vote = next(latest, (None, None))
            if source:
                fields = _answer_of(source, vote)["targets"][position_in[source.revision]]
            else:
                fields = suggestion.fields
            if vote is None:
                lost.append(len(chosen))
            chosen.append(fields | {"id": target.id})
        latest_task, _ = answers[0]
        transfer_answer(db, latest_task, revision, chosen, suggestions, lost=lost)


def _transfer_overrides(
    db: Session, item_id: int, revision: int, positions: list[_Positions]
) -> None:
    """A review is transferred only if each target has had one."""
    earlier = db.execute(
        select(ManagerOverrides, Review)
        .outerjoin(Review, Review.id == ManagerOverrides.review_id)
        .where(ManagerOverrides.item_id == item_id)
        .where(ManagerOverrides.revision.in_(set[int]().union(*positions)))
        .order_by(ManagerOverrides.revision.desc())
    ).all()
    # Where votes have replaced a review for good, they have replaced the earlier reviews too.
    unreviewed = [row.ManagerOverrides.revision for row in earlier if not row.Review]
    replaced = select(func.max(Review.id)).filter_by(item_id=item_id)
    last_replaced = db.scalar(replaced.where(Review.revision.in_(unreviewed))) or 0
    reviewed = [row for row in earlier if row.Review and row.Review.id > last_replaced]
    reviewed.sort(key=lambda row: row.Review.id, reverse=True)
    choices = []
    for position_in in positions:
        if review := next(
            (row.Review for row in reviewed if row.Review.revision in position_in), None
        ):
            choices.append(review.choices[position_in[review.revision]])
    if len(choices) == len(positions):
        latest = reviewed[0]
        new_review = Review(item_id=item_id, revision=revision, user_id=latest.Review.user_id)
        new_review.choices = choices
        db.add(new_review)
        db.flush()
        overrides.overrides_transferred(db, item_id, latest.ManagerOverrides, new_review)
    elif earlier:
        overrides.overrides_transferred(db, item_id, earlier[0].ManagerOverrides, None)
