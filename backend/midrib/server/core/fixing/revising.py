"""Gives a locked item a revision in which one target is fixed, and transfers everyone's work."""

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from midrib.server.core.fixing.fixed_target import FixedTarget
from midrib.server.core.items import lifecycle, overrides
from midrib.server.core.items.geometry.mended_votes import RevisionMapping, transfer_mended_votes
from midrib.server.core.items.targets import copy_target
from midrib.server.core.items.vote_transfer import transfer_to_same_axes
from midrib.server.store.tables import PRUNE, Item, ManagerOverrides, Repair, Target, Task

_OF_A_FLAG = (
    "dataset_id",
    "user_id",
    "kind",
    "state",
    "leased_until",
    "flag_reason",
    "is_flag_dismissed",
)


def revise(
    db: Session,
    item: Item,
    position: int,
    fixed: FixedTarget,
    repairs: list[Repair] | None,
    *,
    restores: bool = False,
) -> Item:
    """With `restores`, a shape that returns gets the answers that it had. Returns the item anew."""
    old_key = {"item_id": item.id, "revision": item.revision}
    current = select(Target).filter_by(**old_key)
    old = db.scalars(current.options(undefer("*")).order_by(Target.position)).all()
    targets = [fixed.target if t.position == position else copy_target(t) for t in old]
    item.repairs = repairs
    lifecycle.shape_ready(db, item, targets)
    if restores and fixed.earlier:
        transfer_to_same_axes(db, item.id)
    else:
        axes = [fixed.mapping if t.position == position else None for t in old]
        transfer_mended_votes(db, item.id, RevisionMapping(old_key["revision"], axes))
        # What managers have asked for stays. Their review was of the old shape.
        if asked := db.scalar(select(ManagerOverrides).filter_by(**old_key)):
            overrides.overrides_transferred(db, item.id, asked, None)
    if len(old) > 1:
        _copy_item_flags(db, item.id, old_key["revision"])
    elif restores and fixed.earlier:
        _copy_item_flags(db, item.id, fixed.earlier.revision)
    return lifecycle.lock_item(db, item.id)


def _copy_item_flags(db: Session, item_id: int, revision: int) -> None:
    """A flag that names no target may be about another, so a fix does not answer it."""
    new_revision = lifecycle.lock_item(db, item_id).revision
    tasks = select(Task).filter_by(item_id=item_id, kind=PRUNE)
    has_task = tasks.filter_by(revision=new_revision).with_only_columns(Task.user_id)
    flags = tasks.filter_by(revision=revision, state="flagged").where(Task.target_flags.is_(None))
    for flag in db.scalars(flags.where(Task.user_id.not_in(has_task.correlate(None)))).all():
        fields = {name: getattr(flag, name) for name in _OF_A_FLAG}
        db.add(Task(item_id=item_id, revision=new_revision, **fields))
    db.flush()
    lifecycle.refresh_status(db, [item_id])
