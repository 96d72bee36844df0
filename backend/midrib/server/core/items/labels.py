"""Works out each target's label. No vote depends on a label.

A target has the first of these that exists: the label that a manager gave to the target, the label
that a manager gave to its item, the label in its annotation, and the name of its folder.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import count, islice

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, Target

IS_CURRENT_TARGET = (Target.item_id == Item.id) & (Target.revision == Item.revision)

_RELABEL = update(Target).where(Target.id == bindparam("target_id"))
_STORE_SOLE_LABEL = (
    update(Item)
    .where(Item.id == bindparam("item_id"), Item.sole_label != bindparam("shared"))
    .values(sole_label=bindparam("shared"))
)


def kept_positions(dropped: Mapping[str, int] | None) -> Iterator[int]:
    """For each target that was not dropped, its position among all those in the item's files."""
    return (position for position in count() if str(position) not in (dropped or ()))


def source_position(dropped: Mapping[str, int] | None, position: int) -> int:
    return next(islice(kept_positions(dropped), position, None))


def relabel_targets(db: Session, item_ids: Collection[int]) -> None:
    """Brings the stored labels of these locked items' targets up to date."""
    db.flush()
    found = (
        select(Target.id, Target.position, Target.label, Target.own_label, Item.given_label)
        .add_columns(Item.label.label("folder"), Item.target_labels, Item.dropped_targets)
        .add_columns(Target.item_id)
        .join(Item, IS_CURRENT_TARGET)
        .where(Item.id.in_(item_ids))
    )
    changes, labels_by_item = [], defaultdict[int, set[str]](set)
    for row in execute_core(db, found):
        label = row.own_label or row.folder if row.given_label is None else row.given_label
        if row.target_labels:
            position = source_position(row.dropped_targets, row.position)
            label = row.target_labels.get(str(position), label)
        labels_by_item[row.item_id].add(label)
        if label != row.label:
            changes.append({"target_id": row.id, "label": label})
    if changes:
        db.connection().execute(_RELABEL, changes)
    sole_labels = [
        {"item_id": item_id, "shared": labels.pop() if len(labels) == 1 else ""}
        for item_id, labels in labels_by_item.items()
    ]
    if sole_labels:
        db.connection().execute(_STORE_SOLE_LABEL, sole_labels)
