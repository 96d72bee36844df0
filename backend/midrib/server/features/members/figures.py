"""How much each person has done, how quickly and how well."""

from collections import defaultdict
from statistics import fmean

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Session

from midrib.server.features.members.schemas import Figures, MemberView, OwnFigures
from midrib.server.store.database import now
from midrib.server.store.tables import Dataset, Item, Member, Task, User
from midrib.server.web.downloads import spreadsheet
from midrib.server.work.access import Seat
from midrib.server.work.standing import IS_CURRENT

_COLUMNS = ["username", "role", *Figures.model_fields, "training", "is_excluded", "is_simulated"]
_UNDECIDED = ("open", "deciding")


def list_members(db: Session, dataset: Dataset) -> list[MemberView]:
    """Someone who was removed is listed while they have answers, which can still be excluded."""
    figures = _figures(db, dataset.id, true())
    members = select(Member, User).join(User).where(Member.dataset_id == dataset.id)
    return [
        MemberView(
            **figures[user.id].model_dump(),
            id=member.id,
            username=user.username,
            role=member.role,
            is_simulated=user.is_simulated,
            is_removed=member.removed_at is not None,
            is_excluded=member.is_excluded,
            cap=member.cap,
            training=member.training,
            study_group=member.study_group,
        )
        for member, user in db.execute(members.order_by(Member.id))
        if member.removed_at is None or figures[user.id].submissions
    ]


def own_figures(db: Session, seat: Seat) -> OwnFigures:
    figures = _figures(db, seat.dataset_id, Task.user_id == seat.user_id)[seat.user_id]
    return OwnFigures(**figures.model_dump())


def members_as_csv(members: list[MemberView]) -> bytes:
    return spreadsheet(_COLUMNS, members)


def _figures(db: Session, dataset_id: int, whose: ColumnElement[bool]) -> dict[int, Figures]:
    figures = defaultdict[int, Figures](Figures)
    own_tasks = Task.dataset_id == dataset_id, Task.state == "submitted", whose
    # A vote's agreement is with a decision, and so does not count while that is withdrawn.
    withdrawn = select(Task.id).join(Item, IS_CURRENT).where(Task.kind == "prune")
    withdrawn = withdrawn.where(Item.dataset_id == dataset_id, Item.basis.is_not(None))
    withdrawn = withdrawn.where(Item.state.in_(_UNDECIDED)).correlate(None)
    scores = func.avg(Task.agreement).filter(Task.id.not_in(withdrawn))
    sums = select(Task.user_id, Task.kind, func.count(), func.count(Task.active_ms), scores)
    sums = sums.where(*own_tasks).group_by(Task.user_id, Task.kind)
    for user_id, kind, count, timed, mean in db.execute(sums).all():
        own, agreement = figures[user_id], None if mean is None else round(mean, 4)
        if kind == "prune":
            own.submissions, own.agreement = count, agreement
            own.median_active_ms = _median_time(db, dataset_id, user_id, timed)
        elif kind == "gold":
            own.gold_answers, own.gold_score = count, agreement
        elif kind == "training":
            own.training_score = agreement
        elif kind == "outline":
            own.outlines = count
    held = select(Task.user_id, func.count()).filter_by(dataset_id=dataset_id, state="open")
    held = held.where(Task.leased_until > now(), whose).group_by(Task.user_id)
    for user_id, count in db.execute(held):
        figures[user_id].leases = count
    return figures


def _median_time(db: Session, dataset_id: int, user_id: int, count: int) -> float | None:
    """SQLite has no median, and walking an index to the middle is quicker than PostgreSQL's."""
    times = (
        select(Task.active_ms)
        .filter_by(dataset_id=dataset_id, state="submitted", user_id=user_id, kind="prune")
        .where(Task.active_ms.is_not(None))
        .order_by(Task.active_ms)
    )
    middle = db.scalars(times.offset((count - 1) // 2).limit(2 - count % 2)).all() if count else []
    return fmean(time or 0 for time in middle) if middle else None
