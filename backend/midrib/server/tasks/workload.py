"""What is left for one person, and what is left for nobody."""

from sqlalchemy import ColumnElement, Select, and_, func, select
from sqlalchemy.orm import Session

from midrib.server.accounts.tables import User
from midrib.server.database import now
from midrib.server.datasets.access import Seat
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.members.tables import Member
from midrib.server.tasks.places import IS_CURRENT, IS_LIVE_LEASE, WORKABLE, has_task, leaves_room
from midrib.server.tasks.schemas import Obstacle, Workload
from midrib.server.tasks.tables import PLACED, WORK, Task
from midrib.server.training import actions as training


def obstacle_of(db: Session, seat: Seat) -> Obstacle | None:
    member = seat.member
    if member and member.is_excluded:
        return "excluded"
    if seat.dataset.is_paused:
        return "paused"
    if training.has_failed(seat):
        return "untrained"
    return "capped" if member and _is_capped(db, member, counting_leases=True) else None


def count_workload(db: Session, seat: Seat) -> Workload:
    user, dataset, member = seat.user, seat.dataset, seat.member
    own = Task.dataset_id == dataset.id, Task.user_id == user.id
    by_kind = select(Task.kind, func.count()).where(*own, Task.state == "submitted")
    answered = dict(db.execute(by_kind.group_by(Task.kind)).all())
    done = sum(answered.get(kind, 0) for kind in WORK)

    def count(items: Select[int]) -> int:
        return db.scalar(items) or 0

    items = select(func.count()).select_from(Item).filter_by(dataset_id=dataset.id)
    workable = items.where(Item.state.in_(WORKABLE))
    is_closed = (Task.state != "open") | Task.kind.not_in(PLACED)
    undone = workable.where(~has_task(user.id, Task.dataset_id == dataset.id, is_closed))
    leased = select(Task.item_id).where(Task.dataset_id == dataset.id, IS_LIVE_LEASE)
    held = count(undone.where(Item.id.in_(leased), ~leaves_room(user.id, dataset.votes_needed)))
    remaining = count(undone) - held
    skips = items.join(Task, IS_CURRENT).where(*own, Task.state == "skipped")

    if member and seat.role == "annotator" and dataset.gold_share and remaining:
        # The hidden gold to come is counted in, so that this falls after one of those too.
        gold = answered.get("gold", 0)
        in_all = round((done - gold + remaining) * dataset.gold_share / (1 - dataset.gold_share))
        opened = items.join(Task, IS_CURRENT).where(*own, Task.state == "open", Task.kind == "gold")
        unanswered = training.count_unseen_gold(db, member) + count(opened)
        remaining += max(min(in_all - gold, unanswered), 0)
    if member and member.cap is not None:
        remaining = max(min(remaining, member.cap - done), 0)
    obstacle = obstacle_of(db, seat)
    return Workload(
        done=done,
        outlined=answered.get("outline", 0),
        remaining=remaining if obstacle in (None, "capped", "paused") else 0,
        held_by_others=held,
        skipped=count(skips.where(Item.state.in_(WORKABLE) | (Task.kind == "gold"))),
        preparing=count(items.where(Item.state == "preparing")),
        obstacle=None if obstacle == "capped" and remaining else obstacle,
        training=training.view_training(db, seat),
    )


def is_stuck(db: Session, dataset: Dataset) -> ColumnElement[bool]:
    """An open item that every member who may still vote has answered, skipped or flagged."""
    members = (
        select(Member, User)
        .join(User)
        .where(Member.dataset_id == dataset.id, Member.role != "viewer")
        .where(Member.removed_at.is_(None), ~Member.is_excluded)
        .where(~User.is_disabled, ~User.is_simulated)
        .order_by(Member.role.desc(), Member.id.desc())
    )
    voters = [
        user.id
        for member, user in db.execute(members).all()
        if not training.has_failed(Seat(user, dataset, member)) and not _is_capped(db, member)
    ]
    if not voters:
        return Item.state == "open"
    is_closed = (Task.state != "open") | Task.kind.not_in(PLACED)
    closed = select(func.count(Task.user_id.distinct())).where(IS_CURRENT, is_closed)
    count = closed.where(Task.user_id.in_(voters)).correlate(Item).scalar_subquery()
    # One voter's tasks narrow it down cheaply, and a manager's, who comes first, do so best.
    first = select(Task.item_id).filter_by(dataset_id=dataset.id, user_id=voters[0])
    return and_(Item.state == "open", Item.id.in_(first), count == len(voters))


def _is_capped(db: Session, member: Member, *, counting_leases: bool = False) -> bool:
    if member.cap is None:
        return False
    is_taken = Task.state == "submitted"
    if counting_leases:
        is_taken |= (Task.state == "open") & (Task.leased_until > now())
    own = select(func.count()).where(Task.dataset_id == member.dataset_id, Task.kind.in_(WORK))
    return (db.scalar(own.where(Task.user_id == member.user_id, is_taken)) or 0) >= member.cap
