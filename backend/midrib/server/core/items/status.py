"""Works out an item's status from what is stored about it. This module writes nothing."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, func, select
from sqlalchemy.orm import Session

from midrib.server.core.items.fix_proposals import HAS_FIX_PROPOSAL
from midrib.server.core.items.voting import ballots
from midrib.server.core.items.voting.asking import Request, Turn, allot
from midrib.server.core.items.voting.decision_rules import (
    DecisionInputs,
    DecisionKey,
    comparison_key,
    quorum_of,
    votes_to_compare,
)
from midrib.server.store.database import NOW
from midrib.server.store.prepared import Prepared, is_among
from midrib.server.store.row_reader import RowReader
from midrib.server.store.tables import (
    OUTLINE,
    PRUNE,
    Dataset,
    Item,
    ItemState,
    ManagerOverrides,
    Member,
    OfferedKind,
    ShapeStage,
    Target,
    Task,
    TreeCheck,
)

# Conditions that join two tables.
IS_CURRENT_TASK = (Task.item_id == Item.id) & (Task.revision == Item.revision)
IS_CURRENT_OVERRIDES = (ManagerOverrides.item_id == Item.id) & (
    ManagerOverrides.revision == Item.revision
)
IS_BY_MEMBER = (Member.dataset_id == Task.dataset_id) & (Member.user_id == Task.user_id)

# Conditions on a current task that is joined to its member.
IS_VOTE = (Task.kind == PRUNE) & (Task.state == "submitted") & ~Member.is_excluded
_FLAGS_ITEM = (Task.state == "flagged") & Task.target_flags.is_(None) & Task.spoiled.is_(None)
_FLAGS_TARGETS = Task.target_flags.is_not(None) & ((Task.kind == PRUNE) | (Task.kind == "gold"))
HAS_FLAG = _FLAGS_ITEM | _FLAGS_TARGETS  # one on an attention check is not about the shape
IS_FLAG = HAS_FLAG & ~Task.is_flag_dismissed & Member.is_excluded.is_not(True)

# A target with this many open flags is given to nobody else until a manager has seen to it.
_FLAGS_THAT_HOLD = 3

HAS_DECISION: tuple[ItemState, ...] = ("final", "reviewing")  # only that of `final` is GT

# A condition on an item.
LACKS_VOTES = (Item.stage == "shaped") & Item.failure.is_(None) & (Item.votes < Item.votes_wanted)
LACKS_VOTES &= ~Item.is_set_aside


class ItemStatus(NamedTuple):
    """The columns of an item that follow from its `StatusInputs`."""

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
    grid_votes: int = 0
    is_unchecked: bool = False


@dataclass(slots=True)
class StatusInputs:
    item_id: int
    dataset_id: int
    stage: ShapeStage
    team: int
    is_set_aside: bool
    decision_inputs: DecisionInputs
    grid_votes: int  # how many of its votes were made in a grid
    is_gold: bool
    is_flagged: bool
    flagged_targets: list[int]  # a target's position for each open flag on it
    turns: list[Turn]  # the prune tasks
    holders: dict[int, bool]  # the tasks that hold a slot, and whether each one's lease has expired
    stored: ItemStatus
    # What the last integration job found:
    compared: str | None  # the key of the votes that `first_agreements` are for
    first_agreements: list[float | None] | None
    decision_key: str | None
    tree_check: TreeCheck | None

    @property
    def known_agreements(self) -> list[float | None] | None:
        """The agreements of `votes_to_compare`, if there are any and a job has compared them."""
        votes = votes_to_compare(self.decision_inputs)
        is_known = votes and comparison_key(self.decision_inputs, votes) == self.compared
        return self.first_agreements if is_known else None


def status_of(inputs: StatusInputs) -> tuple[ItemStatus, dict[int, Request]]:
    """The item's status, and by each prune task's id, what that task asks for."""
    decision, failure = inputs.decision_inputs, inputs.stored.failure
    agreements, target_count = inputs.known_agreements, decision.target_count
    lacking, decision_key = quorum_of(decision, agreements)
    missing = [
        min(count, 0) if inputs.flagged_targets.count(position) >= _FLAGS_THAT_HOLD else count
        for position, count in enumerate(lacking)
    ]
    votes, awaited = len(decision.votes), None
    wanted = votes + max(missing, default=-votes)
    has_free_slot, requests = allot(missing, inputs.turns, inputs.holders)
    state: ItemState
    offer: OfferedKind | None
    if inputs.stage == "shaped":
        if agreements is None and (to_compare := votes_to_compare(decision)):
            awaited = comparison_key(decision, to_compare)
        elif decision_key and decision_key.text != inputs.decision_key:
            awaited = decision_key.text
        if awaited != inputs.stored.awaited:
            failure = None  # the integration job that failed had other inputs
        state = "deciding" if awaited else "final" if decision_key else "open"
        if state == "final" and decision_key and decision_key.must_be_tree:
            state = "reviewing" if inputs.tree_check == "faulty" else state
        offer = PRUNE if has_free_slot else None
    else:
        state, wanted = inputs.stage, wanted if target_count else decision.votes_needed
        offer = OUTLINE if state == "outlining" and not inputs.holders else None
    is_reviewed = decision_key is not None and decision_key.review_id is not None
    is_unchecked = inputs.stage == "shaped" and bool(decision_key and decision_key.is_unchecked)
    state = "failed" if failure else state
    is_complete = state in HAS_DECISION and target_count > 0 and votes >= wanted
    if inputs.is_set_aside:
        aside = ItemStatus("aside", failure, target_count, votes, wanted, is_reviewed=is_reviewed)
        return aside._replace(is_unchecked=is_unchecked), requests
    status = ItemStatus(
        state=state,
        failure=failure,
        target_count=target_count,
        votes=votes,
        votes_wanted=wanted,
        offer=None if failure else offer,
        is_flagged=inputs.is_flagged,
        is_reviewed=is_reviewed,
        is_gold=inputs.is_gold and is_reviewed,
        awaits_review=inputs.is_flagged or (is_complete and not is_reviewed),
        awaited=awaited,
        grid_votes=inputs.grid_votes,
        is_unchecked=is_unchecked,
    )
    return status, requests


def rests_on_early_decision(inputs: StatusInputs) -> bool:
    """Whether the item has a decision that it might not have without "Decide now"."""
    decision = inputs.decision_inputs
    if not (
        decision.is_decided_early and quorum_of(decision, inputs.known_agreements).decision_key
    ):
        return False
    usual = replace(inputs, decision_inputs=replace(decision, is_decided_early=False))
    if usual.known_agreements is None and votes_to_compare(usual.decision_inputs):
        return True
    return quorum_of(usual.decision_inputs, usual.known_agreements).decision_key is None


def read_status_inputs(db: Session, item_ids: Collection[int]) -> list[StatusInputs]:
    if len(item_ids) == 1:
        return list(_inputs_in(_OF_ONE.run(db, id=next(iter(item_ids)))))
    return list(_inputs_in(_OF_SEVERAL.run(db, ids=list(item_ids)))) if item_ids else []


def _inputs_in(rows: Iterable[Row[*tuple[Any, ...]]]) -> Iterator[StatusInputs]:
    for item_id, group in groupby(rows, attrgetter("item_id")):
        tasks = list(group)
        item = tasks[0]  # each task's row repeats the columns of its item
        votes, unknown = (
            [task for task in tasks if task.is_vote],
            (ballots.INCOMPLETE,) * item.targets,
        )
        flags = [task for task in tasks if task.is_flag]
        vote_ids = tuple(task.submission_id for task in votes)
        # What an earlier version decided without checking for a tree stands while its votes do.
        must_be_tree = (
            item.structure == "tree"
            and item.decision_key != DecisionKey(item.revision, item.rule, vote_ids).text
        )
        decision_inputs = DecisionInputs(
            revision=item.revision,
            target_count=item.targets,
            votes=vote_ids,
            ballots=tuple(ballots.split(task.ballots) or unknown for task in votes),
            # Once the votes have failed to make a tree, any further one can change the decision.
            stop_early=item.stop_early and not item.tree_check,
            must_be_tree=must_be_tree,
            rule=item.rule,
            votes_needed=item.votes_needed,
            extra_votes=item.extra_votes,
            extra_votes_below=item.extra_votes_below,
            review_id=item.review_id,
            review_yields=bool(item.review_yields),
            is_decided_early=item.votes_needed <= (item.votes_needed_then or 0),
            votes_accepted=item.votes_accepted or 0,
            votes_asked=item.votes_asked or 0,
            takes_suggestion=item.accepted_in is not None,
        )
        yield StatusInputs(
            item_id=item_id,
            dataset_id=item.dataset_id,
            stage=item.stage,
            team=item.team,
            is_set_aside=item.is_set_aside,
            decision_inputs=decision_inputs,
            grid_votes=sum(task.made_in == "grid" for task in votes),
            is_gold=bool(item.is_gold),
            is_flagged=bool(flags or item.has_fix_proposal),
            flagged_targets=[
                position
                for task in flags
                for position, ballot in enumerate(ballots.split(task.ballots))
                if ballot == ballots.FLAGGED
            ],
            turns=[_turn_in(task) for task in tasks if task.kind == PRUNE],
            holders={task.task_id: task.has_expired for task in tasks if task.holds_slot},
            stored=_STORED_STATUS.read(item),
            compared=item.compared,
            first_agreements=item.first_agreements,
            decision_key=item.decision_key,
            tree_check=item.tree_check,
        )


def _turn_in(task: Row[*tuple[Any, ...]]) -> Turn:
    is_answered = task.task_state in ("submitted", "flagged")
    return Turn(
        task_id=task.task_id,
        ballots=ballots.split(task.ballots) if is_answered else (),
        # A participant who has come back for a follow-up may not see their earlier answers.
        can_be_corrected=not (task.has_seen_outcome or task.is_excluded or task.done_before),
        stored=Request(task.unasked, task.is_asked_again),
    )


_STORED_STATUS = RowReader(ItemStatus, Item)
_TARGETS = select(func.count()).where(Target.item_id == Item.id, Target.revision == Item.revision)
_INPUTS = (
    select(Item.id.label("item_id"), Item.dataset_id, Item.stage, Item.revision, Item.team)
    .add_columns(Item.is_set_aside, Item.compared, Item.first_agreements, Item.accepted_in)
    .add_columns(Item.decision_key.label("decision_key"), *_STORED_STATUS.columns)
    .add_columns(_TARGETS.correlate(Item).scalar_subquery().label("targets"))
    .add_columns(Dataset.rule, Dataset.votes_needed, Dataset.extra_votes, Dataset.extra_votes_below)
    .add_columns(ManagerOverrides.review_id, ManagerOverrides.review_yields)
    .add_columns(ManagerOverrides.votes_asked, ManagerOverrides.votes_accepted)
    .add_columns(ManagerOverrides.votes_needed_then, ManagerOverrides.is_gold)
    .add_columns(Task.id.label("task_id"), Task.submission_id, Task.holds_slot.label("holds_slot"))
    .add_columns(Dataset.stop_early, Task.kind, Task.state.label("task_state"), Task.ballots)
    .add_columns(Task.unasked, Task.is_asked_again, Task.has_seen_outcome, Task.made_in)
    .add_columns(Member.is_excluded, Member.done_before, Dataset.structure, Item.tree_check)
    .add_columns(HAS_FIX_PROPOSAL.label("has_fix_proposal"))
    .add_columns(IS_VOTE.label("is_vote"), IS_FLAG.label("is_flag"))
    .add_columns((Task.leased_until <= NOW).label("has_expired"))
    .join_from(Item, Dataset)
    .outerjoin(ManagerOverrides, IS_CURRENT_OVERRIDES)
    .outerjoin(Task, IS_CURRENT_TASK)
    .outerjoin(Member, IS_BY_MEMBER)
    .order_by(Item.id, Task.voted_at, Task.id)
)
_OF_ONE = Prepared(_INPUTS.where(Item.id == bindparam("id")))
_OF_SEVERAL = Prepared(_INPUTS.where(is_among(Item.id, "ids")))
