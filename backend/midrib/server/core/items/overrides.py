"""The events in an item's life by which a manager overrides its votes, or asks for more of them.

As in `lifecycle`, the caller holds the items' locks, and each event refreshes their status.
"""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.server.core.items.gold import score_again
from midrib.server.core.items.lifecycle import refresh_status
from midrib.server.core.items.model_jobs import check_after_change
from midrib.server.core.items.status import IS_CURRENT_OVERRIDES, read_status_inputs
from midrib.server.core.items.voting.decision_rules import fewest_votes, review_decides
from midrib.server.core.schemas import TargetTips
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, ManagerOverrides, Review, Task
from midrib.skeleton.choice import choice_in


def reviewed(
    db: Session,
    item_id: int,
    reviewer_id: int,
    targets: Sequence[TargetTips],
    is_gold: bool | None = None,
) -> None:
    """The manager's skeletons decide the item. If `is_gold` is None, that stays as it is."""
    revision = db.scalars(select(Item.revision).filter_by(id=item_id)).one()
    review = Review(item_id=item_id, revision=revision, user_id=reviewer_id)
    review.choices = [choice_in(target.model_dump()) for target in targets]
    db.add(review)
    db.flush()
    _dismiss_flags(db, item_id)
    _end_bulk_acceptance(db, item_id)
    gold = {} if is_gold is None else {"is_gold": is_gold}
    _override(db, item_id, review_id=review.id, review_yields=False, votes_asked=0, **gold)
    score_again(db, item_id, revision)


def overrides_transferred(
    db: Session, item_id: int, earlier: ManagerOverrides, review: Review | None
) -> None:
    """The current revision gets an earlier one's overrides, with `review` as their review."""
    names = ["votes_accepted", "votes_needed_then", "votes_asked"]
    names += ["review_yields", "is_gold"] if review else []
    kept = {name: getattr(earlier, name) for name in names}
    _override(db, item_id, review_id=review and review.id, **kept)


def gold_marked(db: Session, item_id: int, is_gold: bool) -> None:
    _override(db, item_id, is_gold=is_gold, **{"review_yields": False} if is_gold else {})


def more_votes_asked(db: Session, item: Item, count: int) -> None:
    """Once the votes are in they replace any review, unless that review is gold."""
    _dismiss_flags(db, item.id)
    _end_bulk_acceptance(db, item.id)
    (inputs,) = read_status_inputs(db, [item.id])  # `item.is_gold` is false while it is set aside
    # A review that votes have replaced is dropped, or it would return while the new ones are due.
    review = {"review_yields": not inputs.is_gold} if item.is_reviewed else {"review_id": None}
    _override(db, item.id, votes_asked=item.votes + count, **review)


def decided_early(db: Session, item_ids: Collection[int]) -> list[int]:
    """The items stop waiting for votes. A review that decides stays, or else the votes decide.

    It returns the items that now have a decision. One with a target that has neither cannot.
    """
    changes, decided = {}, []
    for item in read_status_inputs(db, item_ids):
        inputs, change = item.decision_inputs, dict[str, object](votes_asked=0)
        fewest, is_reviewed = fewest_votes(inputs), review_decides(inputs)
        if not (is_reviewed or fewest):
            continue
        decided.append(item.item_id)
        if is_reviewed:
            change["review_yields"] = False
        elif inputs.review_id:
            continue  # the votes that were asked for in the review's place are all in
        elif fewest < inputs.votes_needed + inputs.extra_votes:
            change["votes_accepted"] = fewest
            change["votes_needed_then"] = inputs.votes_needed
        changes[item.item_id] = change
    _override_each(db, changes)
    return decided


def early_decision_undone(db: Session, item_id: int) -> None:
    _override(db, item_id, votes_accepted=0, votes_needed_then=0)


def flags_dismissed(db: Session, item_id: int) -> None:
    _dismiss_flags(db, item_id)
    refresh_status(db, [item_id])
    check_after_change(db, [item_id])


def _override(db: Session, item_id: int, **columns: object) -> None:
    _override_each(db, {item_id: columns})


def _override_each(db: Session, changes: Mapping[int, Mapping[str, object]]) -> None:
    found = select(Item.id, Item.revision, ManagerOverrides).where(Item.id.in_(changes.keys()))
    found = found.outerjoin(ManagerOverrides, IS_CURRENT_OVERRIDES)
    for item_id, revision, stored in db.execute(found).all():
        db.add(overrides := stored or ManagerOverrides(item_id=item_id, revision=revision))
        for name, value in changes[item_id].items():
            setattr(overrides, name, value)
    db.flush()
    refresh_status(db, changes.keys())


def _end_bulk_acceptance(db: Session, item_id: int) -> None:
    """People have taken the item over, so its suggestion must not decide it again later."""
    execute_core(db, update(Item).filter_by(id=item_id).values(accepted_in=None))


def _dismiss_flags(db: Session, item_id: int) -> None:
    revision = select(Item.revision).filter_by(id=item_id).scalar_subquery()
    flags = update(Task).filter_by(item_id=item_id, revision=revision)
    flags = flags.where((Task.state == "flagged") | Task.target_flags.is_not(None))
    execute_core(db, flags.values(is_flag_dismissed=True))
