"""Lists decided items for a manager's grid, and accepts many of them at once.

An item that is flagged, or has a fix proposal, is neither listed nor accepted here.
"""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Select, literal, select, tuple_
from sqlalchemy.orm import Session

from midrib.formats.stored.axis import read_axis_for_editor
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.items import counters, lifecycle, overrides
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.items.targets import latest_decisions, targets_of
from midrib.server.core.items.version import version_of
from midrib.server.core.schemas import TargetTips
from midrib.server.features.review.schemas import (
    AcceptanceResult,
    AcceptanceStatus,
    DecidedItem,
    DecidedItems,
    DecidedQuery,
    DecidedTarget,
    SeenItem,
)
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Target


def list_decided(
    db: Session, storage: Storage, dataset: Dataset, query: DecidedQuery
) -> DecidedItems:
    if dataset.structure != "shape":
        raise ConflictError("A network is too intricate for a tile. Review its items one by one.")
    items = _next_items(db, dataset.id, query)
    # The versions are read first, so that none is newer than what is shown with it.
    versions = {item.id: version_of(db, item) for item in items}
    targets = _decided_targets(db, storage, items)
    totals = counters.totals(db, dataset.id)
    return DecidedItems(
        count=totals["to_review"] - totals["flagged"],
        flagged=totals["flagged"],
        items=[
            DecidedItem(
                id=item.id,
                name=item.name,
                width=item.width,
                height=item.height,
                has_preview=item.has_preview,
                version=versions[item.id],
                targets=targets[item.id],
            )
            for item in items
            if len(targets[item.id]) == item.target_count  # or else it has just been changed
        ],
    )


def _next_items(db: Session, dataset_id: int, query: DecidedQuery) -> list[Item]:
    """Whole items, until they have as many targets as were asked for."""
    items, missing = list[Item](), query.targets
    for run in _in_order(db, dataset_id, query):
        for item in db.scalars(run.limit(missing)).all():
            items.append(item)
            if (missing := missing - item.target_count) <= 0:
                return items
    return items


def _in_order(db: Session, dataset_id: int, query: DecidedQuery) -> list[Select[Item]]:
    """Queries whose results follow each other. Each reads one stretch of an index."""
    here = select(Item).filter_by(dataset_id=dataset_id)
    last = db.scalar(here.filter_by(id=query.after)) if query.after else None
    due = here.where(Item.awaits_review, ~Item.is_flagged)
    key = Item.sole_label if query.order == "label" else Item.agreement
    keyed = due.where(key.is_not(None)).order_by(key, Item.id)
    # An item with one vote has no agreement.
    unkeyed = due.where(key.is_(None)).order_by(key, Item.id)
    if last and (last_key := getattr(last, key.key)) is None:
        return [unkeyed.where(Item.id > last.id)]
    if last:
        keyed = keyed.where(tuple_(key, Item.id) > tuple_(literal(last_key), literal(last.id)))
    return [keyed] if query.order == "label" else [keyed, unkeyed]


def _decided_targets(
    db: Session, storage: Storage, items: Sequence[Item]
) -> dict[int, list[DecidedTarget]]:
    found = select(Target.id, Target.item_id, Target.label, Target.axis)
    found = found.join(Item, IS_CURRENT_TARGET).where(Item.id.in_([item.id for item in items]))
    rows = db.execute(found.order_by(Target.position)).all()
    decisions = latest_decisions(db, [row.id for row in rows])
    by_item = defaultdict(list)
    for row in rows:
        if decision := decisions.get(row.id):
            by_item[row.item_id].append(
                DecidedTarget(
                    id=row.id,
                    label=row.label,
                    axis=read_axis_for_editor(storage.read(row.axis)),
                    decision_id=decision.id,
                    agreement=decision.agreement,
                    **decision.fields,
                )
            )
    return by_item


def accept(
    db: Session, dataset_id: int, reviewer_id: int, seen: Sequence[SeenItem]
) -> list[AcceptanceResult]:
    """Makes each item's decision its review, unless the item is no longer as it was seen."""
    ids = [item.id for item in seen]
    if len(set(ids)) < len(ids):
        raise InvalidError("List each item once.")
    listed = Item.id.in_(ids) & (Item.dataset_id == dataset_id)
    lifecycle.lock_items(db, db.scalars(select(Item.id).where(listed)).all())
    items = {item.id: item for item in db.scalars(select(Item).where(listed))}
    return [
        AcceptanceResult(
            id=as_seen.id, status=_accept(db, reviewer_id, items.get(as_seen.id), as_seen)
        )
        for as_seen in seen
    ]


def _accept(db: Session, reviewer_id: int, item: Item | None, seen: SeenItem) -> AcceptanceStatus:
    if item is None:
        return "gone"
    if item.is_flagged:
        return "flagged"
    if item.is_reviewed:
        return "reviewed"
    if not item.awaits_review or version_of(db, item) != seen.version:
        return "changed"
    # Votes are no part of the version, but a corrected vote can change a decision.
    target_ids = [target.id for target in targets_of(db, item.id, item.revision)]
    decisions = latest_decisions(db, target_ids)
    if sorted(decision.id for decision in decisions.values()) != sorted(seen.decisions):
        return "changed"
    chosen = [TargetTips(id=target_id, **decisions[target_id].fields) for target_id in target_ids]
    overrides.reviewed(db, item.id, reviewer_id, chosen)
    return "accepted"
