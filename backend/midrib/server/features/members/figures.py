"""How much each person has done, how quickly and how well."""

from collections import defaultdict
from statistics import fmean, median
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ColumnElement, Select, func, literal, select, true
from sqlalchemy.orm import Session

from midrib.server.core.access.completion_codes import completion_for, is_paid
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK
from midrib.server.core.members.participation import earlier_codes
from midrib.server.features.members.schemas import Figures, MemberView, OwnFigures
from midrib.server.store.database import now
from midrib.server.store.tables import (
    Dataset,
    DeletedWork,
    Item,
    Member,
    Pick,
    StudySession,
    Task,
    User,
)
from midrib.server.web.downloads import csv_of

_MARKS = ["training", "is_excluded", "is_simulated", "is_removed", "is_disabled", "cap"]
_FOR_PAYING = ["participant", "consented_at", "total_active_ms"]
_ENDING = ["done", "outcome", "finished_at", "completion_code", "earlier_codes"]
_FIGURES = [name for name in Figures.model_fields if name not in _FOR_PAYING]
_COLUMNS = ["username", "role", *_FIGURES, *_MARKS, *_FOR_PAYING, *_ENDING]
_UNDECIDED = ("open", "deciding")
_SCORES = func.count(Task.agreement), func.coalesce(func.sum(Task.agreement), 0.0)


def list_members(db: Session, dataset: Dataset, *, with_ids: bool) -> list[MemberView]:
    """Someone who was removed stays listed, so that they can be excluded, paid or brought back.

    An erased account is listed while it has answers, which can still be excluded.
    """
    figures = _figures(db, dataset.id, true())
    members = select(Member, User).join(User).where(Member.dataset_id == dataset.id)
    picks = select(StudySession.member_id, func.count()).join_from(Pick, StudySession).join(Member)
    picks = picks.where(Member.dataset_id == dataset.id).group_by(StudySession.member_id)
    picked = dict(db.execute(picks).all()) if dataset.is_study else {}
    views = [
        _view(member, user, figures[user.id], picked.get(member.id, 0), with_ids)
        for member, user in db.execute(members.where(~User.has_deleted_votes).order_by(Member.id))
    ]
    return [view for view in views if view.done or not view.is_erased]


def _view(member: Member, user: User, figures: Figures, picks: int, with_ids: bool) -> MemberView:
    is_turned_out = member.removed_at and (member.participant or is_paid(member))
    outcome = member.outcome or ("excluded" if is_turned_out else None)
    completion = completion_for(member, outcome) if with_ids else None
    return MemberView(
        **figures.model_dump(),
        id=member.id,
        username=user.username,
        role=member.role,
        is_simulated=user.is_simulated,
        is_disabled=user.is_disabled,
        is_removed=member.removed_at is not None,
        is_excluded=member.is_excluded,
        cap=member.cap,
        training=member.training,
        study_group=member.study_group,
        is_erased=user.is_erased,
        participant=member.participant if with_ids else None,
        consented_at=member.consented_at,
        done=figures.submissions + figures.outlines + figures.gold_answers + picks,
        has_lost_place=member.has_lost_place and not user.is_erased,
        outcome=outcome,
        finished_at=(member.outcome_at or member.removed_at) if outcome else None,
        completion_code=(completion.code or completion.url) if completion else None,
        earlier_codes=earlier_codes(member) if with_ids else [],
    )


def callers_figures(db: Session, membership: Membership, user: Identity) -> OwnFigures:
    figures = _figures(db, membership.dataset_id, Member.user_id == membership.user_id)[
        membership.user_id
    ]
    member = db.get(Member, membership.member_id) if membership.member_id else None
    codes = earlier_codes(member) if member else []
    times = select(Task.active_ms).where(Task.active_ms.is_not(None), ~Task.is_carried)
    times = times.filter_by(
        dataset_id=membership.dataset_id, user_id=membership.user_id, state="submitted"
    )
    times = times.where(Task.kind.in_(["prune", "gold"]))
    median_ms = figures.median_active_ms
    if figures.gold_answers and (all_times := [time or 0 for time in db.scalars(times)]):
        median_ms = median(all_times)
    return OwnFigures(
        submissions=figures.submissions + figures.gold_answers,
        outlines=figures.outlines,
        median_active_ms=median_ms,
        agreement=None if membership.gets_hidden_gold else figures.agreement,
        earlier_codes=[c for c in codes if user.only_since is None or c.at >= user.only_since],
    )


def members_as_csv(members: list[MemberView]) -> bytes:
    def row(member: MemberView) -> SimpleNamespace:
        earlier = (
            f"{c.outcome} {c.at.isoformat()} {c.code or c.url}" for c in member.earlier_codes
        )
        return SimpleNamespace(**vars(member) | {"earlier_codes": "; ".join(earlier)})

    return csv_of(_COLUMNS, (row(member) for member in members if not member.is_erased))


def _figures(db: Session, dataset_id: int, whose: ColumnElement[bool]) -> dict[int, Figures]:
    figures = defaultdict[int, Figures](Figures)
    # By person, so that each one's tasks are found in an index, and in order.
    people = select(Member.user_id).where(Member.dataset_id == dataset_id, whose)
    own_tasks = (Task.dataset_id == dataset_id) & Task.user_id.in_(people) & ~Task.is_carried
    withdrawn = _withdrawn_scores(db, dataset_id)
    times = func.count(Task.active_ms), func.coalesce(func.sum(Task.active_ms), 0)
    sums = select(Task.user_id, Task.kind, func.count(), *times, *_SCORES)
    sums = sums.where(own_tasks, Task.state == "submitted").group_by(Task.user_id, Task.kind)
    present: dict[Any, list[Any]] = {
        (user_id, kind): own for user_id, kind, *own in db.execute(sums)
    }
    deleted = _deleted_work(db, dataset_id, people)
    for user_id, kind in present.keys() | deleted.keys():
        both = (own[user_id, kind] for own in (present, deleted) if (user_id, kind) in own)
        totals: list[Any] = [sum(column) for column in zip(*both, strict=True)]
        count, timed, active_ms, scores, total = totals
        if kind == "prune" and user_id in withdrawn:
            scores, total = scores - withdrawn[user_id][0], total - withdrawn[user_id][1]
        own, agreement = figures[user_id], round(total / scores, 4) if scores else None
        own.total_active_ms += int(active_ms)
        if kind == "prune":
            own.submissions, own.agreement = count, agreement
            own.median_active_ms = _median_time(db, dataset_id, user_id, timed)
        elif kind == "gold":
            own.gold_answers, own.gold_score = count, agreement
        elif kind == "outline":
            own.outlines = count
    trained = select(Task.user_id, func.avg(Task.agreement)).join(Member, IS_BY_MEMBER)
    trained = trained.where(own_tasks, Task.state == "submitted", Task.kind == "training")
    trained = trained.where(Task.id > Member.round_after, Task.agreement.is_not(None))
    for user_id, score in db.execute(trained.group_by(Task.user_id)):
        figures[user_id].training_score = round(score, 4)
    held = select(Task.user_id, func.count()).where(own_tasks, Task.state == "open")
    held = held.where(Task.leased_until > now()).group_by(Task.user_id)
    for user_id, count in db.execute(held):
        figures[user_id].leases = count
    return figures


def _deleted_work(db: Session, dataset_id: int, people: Select[int]) -> dict[Any, list[Any]]:
    """In the form of the sums over tasks. No single time is left for a median."""
    sums = map(func.sum, (DeletedWork.active_ms, DeletedWork.scores, DeletedWork.score_sum))
    found = select(
        DeletedWork.user_id, DeletedWork.kind, func.sum(DeletedWork.answers), literal(0), *sums
    )
    found = found.where(DeletedWork.dataset_id == dataset_id, DeletedWork.user_id.in_(people))
    rows = db.execute(found.group_by(DeletedWork.user_id, DeletedWork.kind))
    return {(user_id, kind): own for user_id, kind, *own in rows}


def _withdrawn_scores(db: Session, dataset_id: int) -> dict[int, tuple[int, float]]:
    """A vote's agreement is with a decision, and so does not count while that is withdrawn."""
    sums = select(Task.user_id, *_SCORES).join_from(Item, Task, IS_CURRENT_TASK)
    sums = sums.where(Item.dataset_id == dataset_id, Item.state.in_(_UNDECIDED))
    sums = sums.where(
        Item.decision_key.is_not(None), Task.kind == "prune", Task.state == "submitted"
    )
    sums = sums.where(~Task.is_carried)
    return {own: (count, total) for own, count, total in db.execute(sums.group_by(Task.user_id))}


def _median_time(db: Session, dataset_id: int, user_id: int, count: int) -> float | None:
    """SQLite has no median, and walking an index to the middle is quicker than PostgreSQL's."""
    times = (
        select(Task.active_ms)
        .filter_by(dataset_id=dataset_id, state="submitted", user_id=user_id, kind="prune")
        .where(Task.active_ms.is_not(None), ~Task.is_carried)
        .order_by(Task.active_ms)
    )
    middle = db.scalars(times.offset((count - 1) // 2).limit(2 - count % 2)).all() if count else []
    return fmean(time or 0 for time in middle) if middle else None
