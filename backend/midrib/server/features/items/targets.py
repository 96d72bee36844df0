"""Relabels, drops and restores one target of a locked item.

Dropping and restoring make a new revision from copies of the targets. The copies have the same
axes, so every vote and review can be transferred to them.
"""

from collections.abc import Sequence

from sqlalchemy.orm import Session, undefer

from midrib.server.core.errors import ConflictError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.labels import kept_positions, source_position
from midrib.server.core.items.targets import copy_target, targets_of
from midrib.server.core.items.vote_transfer import transfer_to_same_axes
from midrib.server.features.items.actions import position_of
from midrib.server.features.items.schemas import NewLabel
from midrib.server.store.tables import Dataset, Item, Target


def relabel(db: Session, item: Item, target_id: int, body: NewLabel) -> None:
    position = source_position(item.dropped_targets, position_of(db, item, target_id))
    label = db.get_one(Target, target_id).label
    if body.as_read is not None and label not in (body.as_read, body.label):
        raise ConflictError(
            f"Your label {body.label!r} was not saved, because it is now {label!r}.",
            "stale",
        )
    labels = {**(item.target_labels or {}), str(position): body.label}
    lifecycle.curated(db, {item.id: {"target_labels": labels}})


def drop(db: Session, item: Item, target_id: int) -> None:
    position = source_position(item.dropped_targets, position_of(db, item, target_id))
    if db.get_one(Dataset, item.dataset_id).is_study:
        raise ConflictError(
            "Dropping a target in a study would lose its picks. Set the item aside instead."
        )
    item.dropped_targets = {**(item.dropped_targets or {}), str(position): target_id}
    _revise(
        db,
        item,
        [target.id for target in targets_of(db, item.id, item.revision) if target.id != target_id],
    )


def restore(db: Session, item: Item, target_id: int) -> None:
    dropped = item.dropped_targets or {}
    if item.stage != "shaped" or target_id not in dropped.values():
        raise ConflictError("The item has no such dropped target now.", "changed")
    current = (target.id for target in targets_of(db, item.id, item.revision))
    ids = dict(zip(kept_positions(dropped), current, strict=False))
    ids |= {
        int(position): dropped_id
        for position, dropped_id in dropped.items()
        if dropped_id == target_id
    }
    item.dropped_targets = {
        at: dropped_id for at, dropped_id in dropped.items() if dropped_id != target_id
    } or None
    _revise(db, item, [ids[position] for position in sorted(ids)])


def take_back_fixes(db: Session, item: Item) -> None:
    """Brings back the targets from before the fixes, and keeps what was since said of the others.

    Returning to the earlier revision would lose that. Other repairs do not record their targets.
    """
    fixes = [repair for repair in item.repairs or [] if repair["kind"] == "fix"]
    before = {fix["target"]: fix["before"] for fix in reversed(fixes)}
    if dropped := item.dropped_targets:  # or it would be restored with a fix that is on no record
        item.dropped_targets = {at: before.get(int(at), now) for at, now in dropped.items()}
    if item.stage != "shaped" or item.target_count < 2 or not fixes or fixes != item.repairs:
        return
    current = zip(
        kept_positions(item.dropped_targets), targets_of(db, item.id, item.revision), strict=False
    )
    _revise(db, item, [before.get(position, target.id) for position, target in current])


def _revise(db: Session, item: Item, target_ids: Sequence[int]) -> None:
    originals = [db.get_one(Target, target_id, options=[undefer("*")]) for target_id in target_ids]
    lifecycle.shape_ready(db, item, [copy_target(original) for original in originals])
    transfer_to_same_axes(db, item.id)
