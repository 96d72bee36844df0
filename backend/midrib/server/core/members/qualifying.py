"""A newcomer qualifies by a round of training tasks: gold items that they have not seen.

A round has `training_items` of them, or all that there are.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sqlalchemy import Row, Select, bindparam, exists, func, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import MEMBERS_SEATS, Seat
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.status import has_task
from midrib.server.core.schemas import Training
from midrib.server.jobs.kinds import JobKind, Rank, Subject
from midrib.server.store.database import locking, run
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, Member, Review, Task


def has_failed(seat: Seat) -> bool:
    return _must_qualify(seat) and seat.training == "failed"


def is_unqualified(db: Session, seat: Seat) -> bool:
    """Whether a round stands between the person and the real work."""
    return has_failed(seat) or (_is_due(db, seat) and _round_size(db, seat) > 0)


def awaits_score(db: Session, seat: Seat) -> bool:
    tasks = round_of(db, seat) if _is_due(db, seat) else []
    return any(task.state == "submitted" and task.agreement is None for task in tasks)


def conclude(db: Session, seat: Seat, *, is_rescored: bool = False) -> Seat:
    """Passes or fails a locked member, once their whole round is scored.

    When gold is corrected, someone who failed by it can pass. Nobody who passed is turned out.
    """
    has_ended = is_rescored and has_failed(seat)
    if not (has_ended or _is_due(db, seat)):
        return seat
    scored = [task for task in round_of(db, seat) if task.agreement is not None]
    if not scored or (not has_ended and len(scored) < _round_size(db, seat)):
        return seat
    score = round(fmean(task.agreement or 0 for task in scored), 9)
    opening = round(fmean(task.opening_agreement or 0 for task in scored), 9)
    # On rich shapes two wrong limbs still agree well, and changing nothing must not pass.
    has_passed = score >= seat.pass_agreement and (score > opening or score == 1)
    seat = seat._replace(training="passed" if has_passed else "failed")
    run(db, update(Member).filter_by(id=seat.member_id).values(training=seat.training))
    return seat


def lock_failed_seats(db: Session, dataset_id: int) -> list[Seat]:
    db.flush()
    failed = MEMBERS_SEATS.where(Member.dataset_id == dataset_id, Member.training == "failed")
    return [Seat(*row) for row in run(db, locking(failed.order_by(Member.id), Member))]


def try_again(db: Session, seat: Seat) -> None:
    if not has_failed(seat) or not _has_fresh_round(db, seat):
        raise ConflictError("There is no further round of training for you. Ask a manager.")
    last = max((task.id for task in round_of(db, seat)), default=seat.round_after)
    run(db, update(Member).filter_by(id=seat.member_id).values(round_after=last, training="due"))


def view_round(db: Session, seat: Seat) -> Training | None:
    if seat.training is None or not _must_qualify(seat):
        return None
    if seat.training != "passed" and not is_unqualified(db, seat):
        return None
    tasks = round_of(db, seat)
    scores = [task.agreement for task in tasks if task.agreement is not None]
    return Training(
        state=seat.training,
        size=_round_size(db, seat) if seat.training == "due" else len(tasks),
        answered=sum(task.state == "submitted" for task in tasks),
        score=fmean(scores) if scores else None,
        pass_agreement=seat.pass_agreement,
        can_try_again=seat.training == "failed" and _has_fresh_round(db, seat),
    )


def round_of(db: Session, seat: Seat) -> Sequence[Row[*tuple[Any, ...]]]:
    return run(db, _ROUND, **_own(seat), round_after=seat.round_after).all()


def unseen_gold(seat: Seat) -> Select[int, int]:
    gold = select(Item.id, Item.revision).filter_by(dataset_id=seat.dataset_id, is_gold=True)
    return gold.where(~has_task(seat.user_id))


def count_unseen_gold(db: Session, seat: Seat) -> int:
    return db.scalar(select(func.count()).select_from(unseen_gold(seat).subquery())) or 0


def gold_of(db: Session, item_id: int, revision: int) -> Review:
    """The latest review of a revision that has been gold."""
    own = select(Review).filter_by(item_id=item_id, revision=revision)
    return db.scalars(own.order_by(Review.id.desc()).limit(1)).one()


def _must_qualify(seat: Seat) -> bool:
    return seat.role == "annotator" and seat.training_items > 0


def _is_due(db: Session, seat: Seat) -> bool:
    """Someone who has voted before there was any training is no newcomer."""
    is_due = _must_qualify(seat) and seat.training == "due"
    return is_due and not _HAS_VOTED.first(db, **_own(seat))[0]


def _round_size(db: Session, seat: Seat) -> int:
    return min(seat.training_items, len(round_of(db, seat)) + count_unseen_gold(db, seat))


def _has_fresh_round(db: Session, seat: Seat) -> bool:
    """As long as the one that they failed, so that one lucky item cannot pass them."""
    return count_unseen_gold(db, seat) >= max(len(round_of(db, seat)), 1)


def _own(seat: Seat) -> dict[str, int]:
    return {"dataset_id": seat.dataset_id, "user_id": seat.user_id}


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
    handler="midrib.server.core.members.scoring_job:score_task",
    rank=Rank.URGENT,
    on_failure=_offer_again,
)
