"""A newcomer qualifies by a round of training tasks: gold items that they have not seen.

A round has `training_items` of them, or all that there are.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sqlalchemy import Row, Select, bindparam, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import ALL_MEMBERSHIPS, Membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.status import has_task
from midrib.server.core.schemas import Training
from midrib.server.jobs.kinds import JobKind, Rank, Subject
from midrib.server.store.database import execute_core, for_update
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, Member, Review, Task


def has_failed(membership: Membership) -> bool:
    return _must_qualify(membership) and membership.training == "failed"


def is_unqualified(db: Session, membership: Membership) -> bool:
    """Whether a round stands between the person and the real work."""
    return has_failed(membership) or (_is_due(db, membership) and _round_size(db, membership) > 0)


def awaits_score(db: Session, membership: Membership) -> bool:
    tasks = round_of(db, membership) if _is_due(db, membership) else []
    return any(task.state == "submitted" and task.agreement is None for task in tasks)


def pass_or_fail(db: Session, membership: Membership, *, is_rescored: bool = False) -> Membership:
    """Passes or fails a locked member, once their whole round is scored.

    When gold is corrected, someone who failed by it can pass. Nobody who passed is turned out.
    """
    has_ended = is_rescored and has_failed(membership)
    if not (has_ended or _is_due(db, membership)):
        return membership
    scored = [task for task in round_of(db, membership) if task.agreement is not None]
    if not scored or (not has_ended and len(scored) < _round_size(db, membership)):
        return membership
    score = round(fmean(task.agreement or 0 for task in scored), 9)
    opening = round(fmean(task.opening_agreement or 0 for task in scored), 9)
    # On rich shapes two wrong limbs still agree well, and changing nothing must not pass.
    has_passed = score >= membership.pass_agreement and (score > opening or score == 1)
    membership = membership._replace(training="passed" if has_passed else "failed")
    execute_core(
        db, update(Member).filter_by(id=membership.member_id).values(training=membership.training)
    )
    return membership


def lock_failed_memberships(db: Session, dataset_id: int) -> list[Membership]:
    db.flush()
    failed = ALL_MEMBERSHIPS.where(Member.dataset_id == dataset_id, Member.training == "failed")
    return [
        Membership(*row) for row in execute_core(db, for_update(failed.order_by(Member.id), Member))
    ]


def has_answered_training(db: Session, member: Member) -> bool:
    answered = select(Task.id).filter_by(dataset_id=member.dataset_id, user_id=member.user_id)
    return db.scalar(answered.filter_by(kind="training", state="submitted").limit(1)) is not None


def try_again(db: Session, membership: Membership) -> None:
    if not has_failed(membership) or not _has_fresh_round(db, membership):
        raise ConflictError("There is no further round of training for you. Ask a manager.")
    last = max((task.id for task in round_of(db, membership)), default=membership.round_after)
    execute_core(
        db,
        update(Member).filter_by(id=membership.member_id).values(round_after=last, training="due"),
    )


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
        can_try_again=membership.training == "failed" and _has_fresh_round(db, membership),
    )


def round_of(db: Session, membership: Membership) -> Sequence[Row[*tuple[Any, ...]]]:
    return execute_core(db, _ROUND, **_own(membership), round_after=membership.round_after).all()


def unseen_gold(membership: Membership) -> Select[int, int]:
    gold = select(Item.id, Item.revision).filter_by(dataset_id=membership.dataset_id, is_gold=True)
    return gold.where(~has_task(membership.user_id))


def count_unseen_gold(db: Session, membership: Membership) -> int:
    return db.scalar(select(func.count()).select_from(unseen_gold(membership).subquery())) or 0


def gold_review(db: Session, item_id: int, revision: int) -> Review:
    """The latest review of a revision that has been gold."""
    own = select(Review).filter_by(item_id=item_id, revision=revision)
    return db.scalars(own.order_by(Review.id.desc()).limit(1)).one()


def _must_qualify(membership: Membership) -> bool:
    return membership.role == "annotator" and membership.training_items > 0


def _is_due(db: Session, membership: Membership) -> bool:
    """Someone who has voted before there was any training is no newcomer."""
    is_due = _must_qualify(membership) and membership.training == "due"
    return is_due and not _HAS_VOTED.first(db, **_own(membership))[0]


def _round_size(db: Session, membership: Membership) -> int:
    return min(
        membership.training_items, len(round_of(db, membership)) + count_unseen_gold(db, membership)
    )


def _has_fresh_round(db: Session, membership: Membership) -> bool:
    """As long as the one that they failed, so that one lucky item cannot pass them."""
    return count_unseen_gold(db, membership) >= max(len(round_of(db, membership)), 1)


def _own(membership: Membership) -> dict[str, int]:
    return {"dataset_id": membership.dataset_id, "user_id": membership.user_id}


def _offer_again(db: Session, task: Subject, _reason: str) -> None:
    """Answering it again retries."""
    db.execute(update(Task).filter_by(id=task.id, agreement=None).values(state="open"))


_IS_OWN = (Task.dataset_id == bindparam("dataset_id")) & (Task.user_id == bindparam("user_id"))
_HAS_VOTED = Prepared(
    select(exists().where(_IS_OWN, Task.state == "submitted", Task.kind == "prune"))
)
_ROUND = (
    select(Task.id, Task.state, Task.agreement, Task.opening_agreement)
    .join(Item, Item.id == Task.item_id)
    .where(_IS_OWN, Task.kind == "training", Task.id > bindparam("round_after"))
    .where(Task.state.in_(["open", "submitted"]))
    .where((Task.state == "submitted") | (Task.revision == Item.revision))
    .order_by(Task.id)
)

SCORING = JobKind(
    "scoring",
    Subject,
    handler="midrib.server.core.tasks.scoring_job:score_task",
    rank=Rank.URGENT,
    on_failure=_offer_again,
)
