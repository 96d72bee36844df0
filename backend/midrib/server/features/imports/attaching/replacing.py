"""Gives a locked item its new shapes, transfers the work on it, and counts what that has cost.

A preview does just the same and then rolls back, so it cannot differ from what happens.
"""

from collections import Counter

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.formats.stored.preview import ShapeChange
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.geometry.mended_votes import RevisionMapping, transfer_mended_votes
from midrib.server.core.items.status import IS_BY_MEMBER, IS_VOTE, read_status_inputs
from midrib.server.core.items.vote_transfer import transfer_to_same_axes
from midrib.server.core.items.voting import ballots
from midrib.server.core.items.voting.decision_rules import quorum_of
from midrib.server.features.imports.attaching.new_shapes import NewShapes
from midrib.server.features.imports.attaching.undoing import remember
from midrib.server.store.database import now
from midrib.server.store.tables import (
    OUTLINE,
    Attachment,
    Item,
    ManagerOverrides,
    Member,
    Pick,
    Target,
    Task,
)

_Votes = set[tuple[int, int]]  # each is a person's id and a target's position


def replace_shapes(db: Session, item: Item, new: NewShapes, record: Attachment) -> ShapeChange:
    """`record` is given what an undo needs."""
    remember(record, item, new.columns["outlines"], keeps_labels=new.keeps_positions)
    old_key = {"item_id": item.id, "revision": item.revision}
    votes, was = _votes_on(db, item), _standing_of(db, item)
    picks = select(func.count(Pick.id)).join(Target).filter_by(**old_key)
    outlining = select(func.count(Task.id)).filter_by(**old_key, kind=OUTLINE, state="open")
    outlining = outlining.where((Task.leased_until > now()) | Task.draft.is_not(None))
    picks_lost, outlines_ended = db.scalar(picks) or 0, db.scalar(outlining) or 0
    repairs_replaced = len(item.repairs or []) - len(new.columns["repairs"] or [])

    item.set_extras(new.extras)
    lifecycle.shapes_replaced(db, item, new.columns, new.targets)
    transfer_to_same_axes(db, item.id)
    if new.mapping.old_revision == old_key["revision"]:  # and not one that was sent back
        transfer_mended_votes(db, item.id, new.mapping)
    _keep_what_managers_asked(db, lifecycle.lock_item(db, item.id), old_key)

    item = lifecycle.lock_item(db, item.id)
    is_now, axes, positions = _standing_of(db, item), new.mapping.axes, new.mapping.positions
    kept = [at for at, position in enumerate(positions) if position is not None]
    change = ShapeChange(
        **_count_votes(votes, _votes_on(db, item), new.mapping),
        **{name: was[name] and not is_now[name] for name in was},
        targets_changed=sum(axes[at] is not None for at in kept),
        targets_added=len(positions) - len(kept),
        targets_removed=len(new.before) - len(kept),
        repairs_replaced=repairs_replaced,
        picks_lost=picks_lost,
        outlines_ended=outlines_ended,
    )
    if item.picture is None:  # the axis job also makes the picture that browsers show
        lifecycle.sources_changed(db, [item.id], is_urgent=False)
    return change


def _keep_what_managers_asked(db: Session, item: Item, old_key: dict[str, int]) -> None:
    """Their review was of the old shapes."""
    found = select(ManagerOverrides)
    has_own = db.scalar(found.filter_by(item_id=item.id, revision=item.revision))
    if not has_own and (asked := db.scalar(found.filter_by(**old_key))):
        overrides.overrides_transferred(db, item.id, asked, None)


def _standing_of(db: Session, item: Item) -> dict[str, bool]:
    """What the item has, under the name of the count that its loss adds to."""
    (inputs,) = read_status_inputs(db, [item.id])
    key = quorum_of(inputs.decision_inputs, inputs.known_agreements).decision_key
    is_reviewed = item.stage == "shaped" and key is not None and key.review_id is not None
    return {
        "decisions_reopened": item.stage == "shaped" and bool(key or inputs.stored.awaited),
        "reviews_ended": is_reviewed,
        "gold_ended": is_reviewed and inputs.is_gold,
    }


def _votes_on(db: Session, item: Item) -> _Votes:
    found = select(Task.user_id, Task.ballots).filter_by(item_id=item.id, revision=item.revision)
    return {
        (user_id, position)
        for user_id, stored in db.execute(found.join(Member, IS_BY_MEMBER).where(IS_VOTE))
        for position, ballot in enumerate(ballots.split(stored))
        if ballot not in ballots.NO_VOTES
    }


def _count_votes(before: _Votes, after: _Votes, mapping: RevisionMapping) -> Counter[str]:
    counts = Counter(
        "votes_returned"
        if (user_id, mapping.positions[at]) not in before
        else ("votes_kept" if mapping.axes[at] is None else "votes_moved")
        for user_id, at in after
    )
    counts["votes_lost"] = len(before) - counts["votes_kept"] - counts["votes_moved"]
    return counts
