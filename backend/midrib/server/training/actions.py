"""A round is `training_items` gold items that the person has not seen, or all that there are."""

from collections.abc import Sequence
from datetime import timedelta
from statistics import fmean
from typing import Literal

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session

from midrib.server.datasets.access import Seat
from midrib.server.items.tables import Item
from midrib.server.members.tables import Member
from midrib.server.problems import ConflictError
from midrib.server.tasks.places import has_task, new_task
from midrib.server.tasks.tables import Task
from midrib.server.training.schemas import Training


def has_failed(seat: Seat) -> bool:
    member = _trainee(seat)
    return member is not None and member.training == "failed"


def is_untrained(db: Session, seat: Seat) -> bool:
    """Whether training stands between the person and the real work."""
    member = _due(db, seat)
    return has_failed(seat) or bool(member and _round_size(db, seat, member))


def awaits_score(db: Session, seat: Seat) -> bool:
    member = _due(db, seat)
    tasks = _round(db, member) if member else []
    return any(task.state == "submitted" and task.agreement is None for task in tasks)


def next_training_task(db: Session, seat: Seat, lease: timedelta) -> Task | None:
    """The member is locked."""
    if (member := _due(db, seat)) is None:
        return None
    conclude(db, seat)
    if member.training != "due":
        return None
    tasks = _round(db, member)
    task = next((task for task in tasks if task.state == "open"), None)
    if task is None and len(tasks) < seat.dataset.training_items:
        task = new_gold_task(db, member, "training", lease)
    return task


def new_gold_task(
    db: Session, member: Member, kind: Literal["gold", "training"], lease: timedelta
) -> Task | None:
    if (item := db.scalar(_unseen_gold(member).order_by(func.random()).limit(1))) is None:
        return None
    db.add(task := new_task(item, member.user_id, kind, lease))
    db.flush()
    return task


def conclude(db: Session, seat: Seat) -> None:
    """Pass or fail a locked member, once their whole round is scored."""
    if (member := _due(db, seat)) is None:
        return
    scored = [task for task in _round(db, member) if task.agreement is not None]
    if not scored or len(scored) < _round_size(db, seat, member):
        return
    score = round(fmean(task.agreement or 0 for task in scored), 9)
    opening = round(fmean(task.opening_agreement or 0 for task in scored), 9)
    # On rich shapes two wrong limbs still agree well, and changing nothing must not pass.
    has_passed = score >= seat.dataset.pass_agreement and (score > opening or score == 1)
    member.training = "passed" if has_passed else "failed"


def try_again(db: Session, seat: Seat, member: Member) -> None:
    if not has_failed(seat) or not _has_fresh_round(db, member):
        raise ConflictError("There is no further round of training for you. Ask a manager.")
    member.round_after = max((task.id for task in _round(db, member)), default=member.round_after)
    member.training = "due"


def view_training(db: Session, seat: Seat) -> Training | None:
    member = _trainee(seat)
    if member is None or not (member.training == "passed" or is_untrained(db, seat)):
        return None
    tasks = _round(db, member)
    scores = [task.agreement for task in tasks if task.agreement is not None]
    return Training(
        state=member.training,
        size=_round_size(db, seat, member) if member.training == "due" else len(tasks),
        answered=sum(task.state == "submitted" for task in tasks),
        score=fmean(scores) if scores else None,
        pass_agreement=seat.dataset.pass_agreement,
        can_try_again=member.training == "failed" and _has_fresh_round(db, member),
    )


def count_unseen_gold(db: Session, member: Member) -> int:
    return db.scalar(select(func.count()).select_from(_unseen_gold(member).subquery())) or 0


def _trainee(seat: Seat) -> Member | None:
    return seat.member if seat.role == "annotator" and seat.dataset.training_items else None


def _due(db: Session, seat: Seat) -> Member | None:
    """Someone who has voted before there was any training is no newcomer."""
    member = _trainee(seat)
    if member is None or member.training != "due":
        return None
    own = Task.dataset_id == member.dataset_id, Task.user_id == member.user_id
    has_voted = exists().where(*own, Task.state == "submitted", Task.kind == "prune")
    return None if db.scalar(select(has_voted)) else member


def _round(db: Session, member: Member) -> Sequence[Task]:
    return db.scalars(
        select(Task)
        .filter_by(dataset_id=member.dataset_id, user_id=member.user_id, kind="training")
        .join(Item, Item.id == Task.item_id)
        .where(Task.id > member.round_after, Task.state.in_(["open", "submitted"]))
        .where((Task.state == "submitted") | (Task.revision == Item.revision))
        .order_by(Task.id)
    ).all()


def _round_size(db: Session, seat: Seat, member: Member) -> int:
    return min(seat.dataset.training_items, len(_round(db, member)) + count_unseen_gold(db, member))


def _has_fresh_round(db: Session, member: Member) -> bool:
    """As long as the one that they failed, so that one lucky item cannot pass them."""
    return count_unseen_gold(db, member) >= max(len(_round(db, member)), 1)


def _unseen_gold(member: Member) -> Select[Item]:
    gold = select(Item).filter_by(dataset_id=member.dataset_id, is_gold=True)
    return gold.where(~has_task(member.user_id))
