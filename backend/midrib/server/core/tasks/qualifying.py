"""A newcomer qualifies by a round of training tasks, on gold items that they have not seen.

A round has as many tasks as the setting `training_items` says, or fewer if the gold runs out.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sqlalchemy import Row, bindparam, exists, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, Membership, read_membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.schemas import Training
from midrib.server.core.tasks.kinds import gold, training
from midrib.server.core.tasks.turns import count_new_items
from midrib.server.store.database import execute_core, for_update
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import PRUNE, Item, Member, Task

IS_TRAINING = Task.kind == training.KIND.name

_IS_THEIRS = (Task.dataset_id == bindparam("dataset_id")) & (Task.user_id == bindparam("user_id"))
_IS_ANSWERED = Task.state == "submitted"
_HAS_VOTED = Prepared(
    select(exists().where(_IS_THEIRS, _IS_ANSWERED, Task.kind == PRUNE).label("has_voted"))
)
_ROUND = (
    select(Task.id, Task.state, Task.agreement, Task.suggestion_agreement.label("unedited_score"))
    .join(Item, Item.id == Task.item_id)
    .where(_IS_THEIRS, IS_TRAINING, Task.id > bindparam("round_after"))
    .where(Task.state.in_(["open", "submitted"]), _IS_ANSWERED | (Task.revision == Item.revision))
    .order_by(Task.id)
)


def has_failed(membership: Membership) -> bool:
    return _must_qualify(membership) and membership.training == "failed"


def is_unqualified(db: Session, membership: Membership) -> bool:
    """Whether the person must pass a round before they get real work."""
    return has_failed(membership) or (_is_due(db, membership) and _round_size(db, membership) > 0)


def awaits_score(db: Session, membership: Membership) -> bool:
    tasks = round_of(db, membership) if _is_due(db, membership) else []
    return any(task.state == "submitted" and task.agreement is None for task in tasks)


def pass_or_fail(db: Session, membership: Membership, *, is_rescored: bool = False) -> Membership:
    """Passes or fails a locked member, once their whole round is scored.

    When the gold is corrected, someone who failed can pass after all. A pass is never taken back.
    """
    is_reconsidered = is_rescored and has_failed(membership)
    if not (is_reconsidered or _is_due(db, membership)):
        return membership
    scored = [task for task in round_of(db, membership) if task.agreement is not None]
    if not scored or (not is_reconsidered and len(scored) < _round_size(db, membership)):
        return membership
    score = round(fmean(task.agreement for task in scored), 9)
    unedited_score = round(fmean(task.unedited_score or 0 for task in scored), 9)
    # On a rich shape even two wrong limbs agree well, so one must also beat the suggestion.
    has_passed = score >= membership.pass_agreement and (score > unedited_score or score == 1)
    membership = membership._replace(training="passed" if has_passed else "failed")
    _update_member(db, membership, training=membership.training)
    return membership


def lock_failed_memberships(db: Session, dataset_id: int) -> list[Membership]:
    db.flush()
    failed = ALL_MEMBERSHIPS.where(Member.dataset_id == dataset_id, Member.training == "failed")
    rows = execute_core(db, for_update(failed.order_by(Member.id), Member))
    return [read_membership(row) for row in rows]


def has_answered_training(db: Session, member: Member) -> bool:
    tasks = select(Task.id).filter_by(dataset_id=member.dataset_id, user_id=member.user_id)
    return db.scalar(tasks.where(IS_TRAINING, _IS_ANSWERED).limit(1)) is not None


def try_again(db: Session, membership: Membership) -> None:
    if not has_failed(membership) or not _has_gold_for_new_round(db, membership):
        raise ConflictError("There is no further round of training for you. Ask a manager.")
    last = max((task.id for task in round_of(db, membership)), default=membership.round_after)
    _update_member(db, membership, round_after=last, training="due")


def view_round(db: Session, membership: Membership) -> Training | None:
    if membership.training is None or not _must_qualify(membership):
        return None
    if membership.training != "passed" and not is_unqualified(db, membership):
        return None
    tasks = round_of(db, membership)
    scores = [task.agreement for task in tasks if task.agreement is not None]
    return Training(
        state=membership.training,
        size=_round_size(db, membership) if membership.training == "due" else len(tasks),
        answered=sum(task.state == "submitted" for task in tasks),
        score=fmean(scores) if scores else None,
        pass_agreement=membership.pass_agreement,
        can_try_again=membership.training == "failed" and _has_gold_for_new_round(db, membership),
    )


def round_of(db: Session, membership: Membership) -> Sequence[Row[*tuple[Any, ...]]]:
    """The tasks of the person's latest round so far, oldest first."""
    return execute_core(db, _ROUND, **_ids_of(membership), round_after=membership.round_after).all()


def _must_qualify(membership: Membership) -> bool:
    return membership.role == "annotator" and membership.training_items > 0


def _is_due(db: Session, membership: Membership) -> bool:
    """Someone who voted before the dataset had any training need not qualify."""
    is_due = _must_qualify(membership) and membership.training == "due"
    return is_due and not _HAS_VOTED.first(db, **_ids_of(membership)).has_voted


def _round_size(db: Session, membership: Membership) -> int:
    possible = len(round_of(db, membership)) + _count_unseen_gold(db, membership)
    return min(membership.training_items, possible)


def _has_gold_for_new_round(db: Session, membership: Membership) -> bool:
    """A new round must be as long as the failed one, so that one lucky item is no pass."""
    return _count_unseen_gold(db, membership) >= max(len(round_of(db, membership)), 1)


def _count_unseen_gold(db: Session, membership: Membership) -> int:
    return count_new_items(db, membership, training.KIND, gold.IS_GOLD_ITEM)


def _update_member(db: Session, membership: Membership, **columns: object) -> None:
    execute_core(db, update(Member).filter_by(id=membership.member_id).values(columns))


def _ids_of(membership: Membership) -> dict[str, int]:
    return {"dataset_id": membership.dataset_id, "user_id": membership.user_id}
