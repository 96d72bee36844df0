"""Works out how much each member has done, how quickly and how well."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, func, select, true
from sqlalchemy.orm import Session

from midrib.server.core.access.completion_codes import completion_for, is_paid
from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.status import IS_BY_MEMBER, IS_CURRENT_TASK
from midrib.server.core.members.participation import earlier_codes
from midrib.server.core.tasks.kinds import KINDS, gold, kind_where
from midrib.server.core.tasks.qualifying import IS_TRAINING
from midrib.server.features.members.schemas import Figures, MemberView, OwnFigures
from midrib.server.store.database import now
from midrib.server.store.tables import (
    OUTLINE,
    PRUNE,
    WITHDRAWN,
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

_STATUS = ["training", "is_excluded", "is_simulated", "is_removed", "is_disabled", "cap"]
_FOR_PAYING = ["participant", "consented_at", "total_active_ms"]
_ENDING = ["done", "outcome", "finished_at", "completion_code", "earlier_codes"]
_OF_THE_GRID = ["checks_passed", "checks_missed", "moved_by", "asked_again"]
_FIGURES = [name for name in Figures.model_fields if name not in _FOR_PAYING + _OF_THE_GRID]
_COLUMNS = ["username", "role", *_FIGURES, *_STATUS, *_FOR_PAYING, *_ENDING, *_OF_THE_GRID]
_UNDECIDED = ("open", "deciding")
_SCORES = (
    func.count(Task.agreement).label("scores"),
    func.coalesce(func.sum(Task.agreement), 0.0).label("score_sum"),
)
_LOOKS_LIKE_PRUNING = kind_where(lambda kind: PRUNE in (kind.name, kind.shown_as))


@dataclass
class _AnswerSums:
    """Sums over one person's answers of one kind."""

    answers: int = 0
    timed: int = 0  # the answers that still have a time of their own
    active_ms: int = 0
    scores: int = 0
    score_sum: float = 0.0

    @property
    def mean_score(self) -> float | None:
        return round(self.score_sum / self.scores, 4) if self.scores else None

    def add(self, row: Row[*tuple[Any, ...]]) -> None:
        self.answers += row.answers
        self.active_ms += row.active_ms
        self.scores += row.scores
        self.score_sum += row.score_sum


def list_members(db: Session, dataset: Dataset, *, with_ids: bool) -> list[MemberView]:
    """Someone who was removed stays listed, so that they can be excluded, paid or brought back.

    An erased account is listed while it has answers, which can still be excluded.
    """
    figures, work_done = _figures(db, dataset.id, true())
    members = select(Member, User).join(User).where(Member.dataset_id == dataset.id)
    picks = select(StudySession.member_id, func.count()).join_from(Pick, StudySession).join(Member)
    picks = picks.where(Member.dataset_id == dataset.id).group_by(StudySession.member_id)
    picked = dict(db.execute(picks).all()) if dataset.is_study else {}
    views = [
        _view(
            member, user, figures[user.id], work_done[user.id] + picked.get(member.id, 0), with_ids
        )
        for member, user in db.execute(members.where(~User.has_deleted_votes).order_by(Member.id))
    ]
    return [view for view in views if view.done or not view.is_erased]


def _view(member: Member, user: User, figures: Figures, done: int, with_ids: bool) -> MemberView:
    was_dismissed = member.removed_at and (member.participant or is_paid(member))
    outcome = member.outcome or ("excluded" if was_dismissed else None)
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
        checks_passed=member.checks_passed,
        checks_missed=member.checks_missed,
        moved_by=member.moved_by,
        cap=member.cap,
        training=member.training,
        study_group=member.study_group,
        is_erased=user.is_erased,
        participant=member.participant if with_ids else None,
        consented_at=member.consented_at,
        done=done,
        has_lost_place=member.has_lost_place and not user.is_erased,
        outcome=outcome,
        finished_at=(member.outcome_at or member.removed_at) if outcome else None,
        completion_code=(completion.code or completion.url) if completion else None,
        earlier_codes=earlier_codes(member) if with_ids else [],
    )


def callers_figures(db: Session, membership: Membership, user: Identity) -> OwnFigures:
    """Hidden gold and checks count as pruning, so that these figures do not give them away."""
    by_user, work_done = _figures(db, membership.dataset_id, Member.user_id == membership.user_id)
    figures = by_user[membership.user_id]
    member = db.get(Member, membership.member_id) if membership.member_id else None
    codes = earlier_codes(member) if member else []
    times = select(Task.active_ms).where(Task.active_ms.is_not(None), ~Task.is_carried)
    times = times.filter_by(
        dataset_id=membership.dataset_id, user_id=membership.user_id, state="submitted"
    )
    times = times.where(_LOOKS_LIKE_PRUNING)
    median_ms = figures.median_active_ms
    pruned = work_done[membership.user_id] - figures.outlines
    if pruned > figures.submissions and (all_times := [time or 0 for time in db.scalars(times)]):
        median_ms = median(all_times)
    return OwnFigures(
        submissions=pruned,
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


def _figures(
    db: Session, dataset_id: int, whose: ColumnElement[bool]
) -> tuple[dict[int, Figures], Counter[int]]:
    """By the user's id, their figures, and the number of their answers that count as work."""
    figures, work_done = defaultdict[int, Figures](Figures), Counter[int]()
    # Naming the people lets the database find each one's tasks in an index, in order.
    people = select(Member.user_id).where(Member.dataset_id == dataset_id, whose)
    is_theirs = (Task.dataset_id == dataset_id) & Task.user_id.in_(people) & ~Task.is_carried
    for (user_id, kind), sums in _answer_sums(db, dataset_id, people, is_theirs).items():
        person = figures[user_id]
        person.total_active_ms += int(sums.active_ms)
        work_done[user_id] += sums.answers if KINDS[kind].counts_as_work else 0
        if kind == PRUNE:
            person.submissions, person.agreement = sums.answers, sums.mean_score
            person.median_active_ms = _median_time(db, dataset_id, user_id, sums.timed)
        elif kind == gold.KIND.name:
            person.gold_answers, person.gold_score = sums.answers, sums.mean_score
        elif kind == WITHDRAWN:
            person.asked_again = sums.answers
        elif kind == OUTLINE:
            person.outlines = sums.answers
    trained = select(Task.user_id, func.avg(Task.agreement)).join(Member, IS_BY_MEMBER)
    trained = trained.where(is_theirs, Task.state == "submitted", IS_TRAINING)
    trained = trained.where(Task.id > Member.round_after, Task.agreement.is_not(None))
    for user_id, score in db.execute(trained.group_by(Task.user_id)):
        figures[user_id].training_score = round(score, 4)
    leases = select(Task.user_id, func.count()).where(is_theirs, Task.state == "open")
    leases = leases.where(Task.leased_until > now()).group_by(Task.user_id)
    for user_id, count in db.execute(leases):
        figures[user_id].leases = count
    return figures, work_done


def _answer_sums(
    db: Session, dataset_id: int, people: Select[int], is_theirs: ColumnElement[bool]
) -> dict[tuple[int, str], _AnswerSums]:
    """By the user's id and the kind of task. Answers to deleted items are included."""
    present = select(Task.user_id, Task.kind, func.count().label("answers"), *_SCORES)
    present = present.add_columns(func.count(Task.active_ms).label("timed"))
    present = present.add_columns(func.coalesce(func.sum(Task.active_ms), 0).label("active_ms"))
    present = present.where(is_theirs, Task.state == "submitted").group_by(Task.user_id, Task.kind)

    totals = DeletedWork.answers, DeletedWork.active_ms, DeletedWork.scores, DeletedWork.score_sum
    deleted = select(DeletedWork.user_id, DeletedWork.kind)
    deleted = deleted.add_columns(*(func.sum(column).label(column.key) for column in totals))
    deleted = deleted.where(DeletedWork.dataset_id == dataset_id, DeletedWork.user_id.in_(people))
    deleted = deleted.group_by(DeletedWork.user_id, DeletedWork.kind)

    sums = defaultdict[tuple[int, str], _AnswerSums](_AnswerSums)
    for row in db.execute(present):
        sums[row.user_id, row.kind].add(row)
        sums[row.user_id, row.kind].timed = row.timed
    for earlier in db.execute(deleted):
        sums[earlier.user_id, earlier.kind].add(earlier)
    for withdrawn in db.execute(_select_withdrawn_scores(dataset_id)):
        if votes := sums.get((withdrawn.user_id, PRUNE)):
            votes.scores -= withdrawn.scores
            votes.score_sum -= withdrawn.score_sum
    return sums


def _select_withdrawn_scores(dataset_id: int) -> Select[*tuple[Any, ...]]:
    """A vote is scored against a decision, so its score does not count once that is withdrawn."""
    sums = select(Task.user_id, *_SCORES).join_from(Item, Task, IS_CURRENT_TASK)
    sums = sums.where(Item.dataset_id == dataset_id, Item.state.in_(_UNDECIDED))
    sums = sums.where(Item.decision_key.is_not(None), Task.kind == PRUNE, Task.state == "submitted")
    return sums.where(~Task.is_carried).group_by(Task.user_id)


def _median_time(db: Session, dataset_id: int, user_id: int, count: int) -> float | None:
    """SQLite has no median, and walking an index to the middle is quicker than PostgreSQL's."""
    times = (
        select(Task.active_ms)
        .filter_by(dataset_id=dataset_id, state="submitted", user_id=user_id, kind=PRUNE)
        .where(Task.active_ms.is_not(None), ~Task.is_carried)
        .order_by(Task.active_ms)
    )
    middle = db.scalars(times.offset((count - 1) // 2).limit(2 - count % 2)).all() if count else []
    return fmean(time or 0 for time in middle) if middle else None
