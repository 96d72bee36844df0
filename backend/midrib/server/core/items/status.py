"""Reads what is stored about items, and says what their standing then is. It writes nothing."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, bindparam, exists, func, select
from sqlalchemy.orm import Session

from midrib.server.core.items.decision_rules import (
    DecisionInputs,
    quorum_of,
    votes_key,
    votes_to_compare,
)
from midrib.server.store.database import NOW, execute_core
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import (
    Dataset,
    Item,
    ItemState,
    ManagerOverrides,
    Member,
    OfferedKind,
    ShapeStage,
    Target,
    Task,
)

IS_CURRENT_TASK = (Task.item_id == Item.id) & (Task.revision == Item.revision)
IS_BY_MEMBER = (Member.dataset_id == Task.dataset_id) & (Member.user_id == Task.user_id)
# Of a current task, joined to its member: its standing submission is a vote.
IS_VOTE = (Task.kind == "prune") & (Task.state == "submitted") & ~Member.is_excluded
IS_FLAG = (Task.state == "flagged") & ~Task.is_flag_dismissed & Member.is_excluded.is_not(True)
LACKS_VOTES = (Item.stage == "shaped") & Item.failure.is_(None) & (Item.votes < Item.votes_wanted)
LACKS_VOTES &= ~Item.is_set_aside
# A corrected outline would void any vote, and all that a manager has done with the targets.
TAKES_CORRECTED_OUTLINE = (Item.state != "outlining") & (Item.votes == 0) & ~Item.is_reviewed
TAKES_CORRECTED_OUTLINE &= Item.repairs.is_(None) & Item.dropped_targets.is_(None)
TAKES_CORRECTED_OUTLINE &= Item.target_labels.is_(None)


def had_by(user_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    """Of a task and its item: the person has had the current revision, other than to review it."""
    return IS_CURRENT_TASK & (Task.user_id == user_id) & (Task.kind != "review")


def has_task(user_id: int) -> ColumnElement[bool]:
    return exists().where(had_by(user_id)).correlate(Item)


class ItemStatus(NamedTuple):
    """The columns of an item that follow from its facts."""

    state: ItemState = "preparing"
    failure: str | None = None
    target_count: int = 0
    votes: int = 0
    votes_wanted: int = 0
    offer: OfferedKind | None = None
    is_flagged: bool = False
    is_reviewed: bool = False
    is_gold: bool = False
    awaits_review: bool = False
    awaited: str | None = None


@dataclass(slots=True)
class StatusInputs:
    item_id: int
    dataset_id: int
    stage: ShapeStage
    team: int
    is_set_aside: bool
    case: DecisionInputs
    is_gold: bool
    is_flagged: bool
    holders: dict[int, bool]  # the tasks that hold a place, and whether their lease has ended
    stored: ItemStatus
    compared: str | None
    first_agreement: float | None
    decision_key: str | None

    @property
    def decision_inputs(self) -> DecisionInputs:
        return self.case

    @property
    def known_agreement(self) -> float | None:
        """Of `votes_to_compare`. None if there are none, or no job has compared them yet."""
        votes = votes_to_compare(self.case)
        return self.first_agreement if votes and votes_key(votes) == self.compared else None


def status_of(facts: StatusInputs) -> ItemStatus:
    case, failure, agreement = facts.case, facts.stored.failure, facts.known_agreement
    wanted, basis = quorum_of(case, agreement)
    votes, held, awaited = len(case.votes), len(facts.holders), None
    state: ItemState
    offer: OfferedKind | None
    if facts.stage == "shaped":
        if agreement is None and (to_compare := votes_to_compare(case)):
            awaited = votes_key(to_compare)
        elif basis and basis.key != facts.decision_key:
            awaited = basis.key
        if awaited != facts.stored.awaited:
            failure = None  # it was integration's, on other inputs
        state = "deciding" if awaited else "final" if basis else "open"
        offer = "prune" if votes + held < wanted else None
    else:
        state, wanted = facts.stage, wanted if case.target_count else case.votes_needed
        offer = "outline" if state == "outlining" and not held else None
    is_reviewed = basis is not None and basis.review_id is not None
    state = "failed" if failure else state
    is_complete = state == "final" and case.target_count > 0 and votes >= wanted
    if facts.is_set_aside:
        return ItemStatus(
            "aside", failure, case.target_count, votes, wanted, is_reviewed=is_reviewed
        )
    return ItemStatus(
        state=state,
        failure=failure,
        target_count=case.target_count,
        votes=votes,
        votes_wanted=wanted,
        offer=None if failure else offer,
        is_flagged=facts.is_flagged,
        is_reviewed=is_reviewed,
        is_gold=facts.is_gold and is_reviewed,
        awaits_review=facts.is_flagged or (is_complete and not is_reviewed),
        awaited=awaited,
    )


def rests_on_early_decision(facts: StatusInputs) -> bool:
    """Whether the item has a decision that, without Decide now, it might not have."""
    if not (
        facts.case.is_decided_early and quorum_of(facts.case, facts.known_agreement).decision_key
    ):
        return False
    usual = replace(facts, case=replace(facts.case, is_decided_early=False))
    if usual.known_agreement is None and votes_to_compare(usual.case):
        return True
    return quorum_of(usual.case, usual.known_agreement).decision_key is None


def read_status_inputs(db: Session, item_ids: Collection[int]) -> list[StatusInputs]:
    if len(item_ids) == 1:
        return list(_facts(_OF_ONE.run(db, id=next(iter(item_ids)))))
    return list(_facts(execute_core(db, _OF_SEVERAL, ids=list(item_ids)))) if item_ids else []


def _facts(rows: Iterable[Row[*tuple[Any, ...]]]) -> Iterator[StatusInputs]:
    for item_id, group in groupby(rows, itemgetter(0)):
        tasks = list(group)  # each with the item's columns
        item = tasks[0]
        case = DecisionInputs(
            revision=item.revision,
            target_count=item.targets,
            votes=tuple(task.submission_id for task in tasks if task.is_vote),
            rule=item.rule,
            votes_needed=item.votes_needed,
            extra_votes=item.extra_votes,
            extra_votes_below=item.extra_votes_below,
            review_id=item.review_id,
            review_yields=bool(item.review_yields),
            is_decided_early=item.votes_needed <= (item.votes_needed_then or 0),
            votes_accepted=item.votes_accepted or 0,
            votes_asked=item.votes_asked or 0,
        )
        yield StatusInputs(
            item_id=item_id,
            dataset_id=item.dataset_id,
            stage=item.stage,
            team=item.team,
            is_set_aside=item.is_set_aside,
            case=case,
            is_gold=bool(item.is_marked_gold),
            is_flagged=any(task.is_flag for task in tasks),
            holders={task.task_id: task.has_lapsed for task in tasks if task.holds_place},
            stored=ItemStatus(*item[-len(ItemStatus._fields) :]),
            compared=item.compared,
            first_agreement=item.first_agreement,
            decision_key=item.stored_key,
        )


_TARGETS = select(func.count()).where(Target.item_id == Item.id, Target.revision == Item.revision)
_FACTS = (
    select(Item.id, Item.dataset_id, Item.stage, Item.revision, Item.team, Item.is_set_aside)
    .add_columns(Item.compared, Item.first_agreement, Item.decision_key.label("stored_key"))
    .add_columns(_TARGETS.correlate(Item).scalar_subquery().label("targets"))
    .add_columns(Dataset.rule, Dataset.votes_needed, Dataset.extra_votes, Dataset.extra_votes_below)
    .add_columns(
        ManagerOverrides.review_id, ManagerOverrides.review_yields, ManagerOverrides.votes_asked
    )
    .add_columns(ManagerOverrides.votes_accepted, ManagerOverrides.votes_needed_then)
    .add_columns(ManagerOverrides.is_gold.label("is_marked_gold"))
    .add_columns(Task.id.label("task_id"), Task.submission_id, Task.holds_place)
    .add_columns(IS_VOTE.label("is_vote"), IS_FLAG.label("is_flag"))
    .add_columns((Task.leased_until <= NOW).label("has_lapsed"))
    .add_columns(*(getattr(Item, name) for name in ItemStatus._fields))
    .join_from(Item, Dataset)
    .outerjoin(
        ManagerOverrides,
        (ManagerOverrides.item_id == Item.id) & (ManagerOverrides.revision == Item.revision),
    )
    .outerjoin(Task, IS_CURRENT_TASK)
    .outerjoin(Member, IS_BY_MEMBER)
    .order_by(Item.id, Task.voted_at, Task.id)
)
_OF_ONE = Prepared(_FACTS.where(Item.id == bindparam("id")))
_OF_SEVERAL = _FACTS.where(Item.id.in_(bindparam("ids", expanding=True)))
