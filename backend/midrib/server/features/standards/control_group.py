"""Compares a dataset's control group with its other items, for Overview."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from midrib.formats.release.control_group import ControlComparison, DecidedTarget, compare_groups
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Decision, Item, Target

# So that the request does not grow with the dataset. A release compares all of its targets.
_MOST_TARGETS = 4000


def compare_with_control(db: Session, dataset_id: int) -> ControlComparison | None:
    """Of the final items that were imported last. A review of an item with no vote is left out."""
    final = select(Item.id, Item.revision).filter_by(dataset_id=dataset_id, state="final")
    items = final.order_by(Item.id.desc()).limit(_MOST_TARGETS).subquery()
    other = aliased(Decision)
    latest = select(func.max(other.id)).where(other.target_id == Target.id).scalar_subquery()
    targets = (
        select(Target.suggested_by, Target.item_id, Target.suggestion, Decision.tips)
        .join_from(
            items, Target, (Target.item_id == items.c.id) & (Target.revision == items.c.revision)
        )
        .join(Decision, Decision.id == latest.correlate(Target))
        .where(Target.suggested_by.in_(("learned", "control")), ~Decision.is_unusable)
        .where(func.json_array_length(Decision.submissions) > 0)
        .order_by(items.c.id.desc(), Target.position)
        .limit(_MOST_TARGETS)
    )
    return compare_groups(map(DecidedTarget._make, execute_core(db, targets)))
