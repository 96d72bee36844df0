"""A target's label is, of these, the first that there is: the one that a manager gave it, the one
that a manager gave its item, its annotation's, and its folder's. No vote depends on it."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count, islice

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, Target

IS_CURRENT_TARGET = (Target.item_id == Item.id) & (Target.revision == Item.revision)

_RELABEL = update(Target).where(Target.id == bindparam("target_id"))


def kept_positions(dropped: Mapping[str, int] | None) -> Iterator[int]:
    """For each of an item's targets in turn, its position among all that its files give."""
    return (own for own in count() if str(own) not in (dropped or ()))


def source_position(dropped: Mapping[str, int] | None, position: int) -> int:
    return next(islice(kept_positions(dropped), position, None))


def relabel_targets(db: Session, item_ids: Collection[int]) -> None:
    """Brings the labels of those locked items' targets up to what they follow from."""
    db.flush()
    found = (
        select(Target.id, Target.position, Target.label, Target.own_label, Item.given_label)
        .add_columns(Item.label.label("folder"), Item.target_labels, Item.dropped_targets)
        .join(Item, IS_CURRENT_TARGET)
        .where(Item.id.in_(item_ids))
    )
    changes = []
    for row in execute_core(db, found):
        label = row.own_label or row.folder if row.given_label is None else row.given_label
        if row.target_labels:
            position = source_position(row.dropped_targets, row.position)
            label = row.target_labels.get(str(position), label)
        if label != row.label:
            changes.append({"target_id": row.id, "label": label})
    if changes:
        db.connection().execute(_RELABEL, changes)
