"""Reads an item's targets as plain rows, which costs much less than loading them as objects."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, inspect, select
from sqlalchemy.orm import Session

from midrib.server.store.prepared import Prepared
from midrib.server.store.row_reader import RowReader
from midrib.server.store.tables import (
    Decision,
    Guidance,
    NetworkSummary,
    SuggestedBy,
    Target,
    TipGroup,
)
from midrib.skeleton.choice import Choice


class TargetRow(NamedTuple):
    id: int
    label: str
    shape: str
    axis: str
    tip_groups: list[TipGroup]
    suggestion: list[int] | None
    guidance: Guidance | None
    suggested_by: SuggestedBy | None
    network: NetworkSummary | None
    drawn: str | None

    @property
    def suggested_markup(self) -> dict[str, Any]:
        """The suggested markup, under the name that the API has for it."""
        return self.network["markup"] if self.network else {}

    def with_suggested_markup(self, tips: Iterable[int]) -> Choice:
        return Choice.read({"tips": tips, **self.suggested_markup})


TARGET_ROWS = RowReader(TargetRow, Target)

_TARGETS = Prepared(
    select(*TARGET_ROWS.columns)
    .where(Target.item_id == bindparam("item_id"), Target.revision == bindparam("revision"))
    .order_by(Target.position)
)


def targets_of(db: Session, item_id: int, revision: int) -> list[TargetRow]:
    return [TARGET_ROWS.read(row) for row in _TARGETS.run(db, item_id=item_id, revision=revision)]


def copy_target(target: Target) -> Target:
    """A new row for another revision, with the same shape, axis and suggestion."""
    names = set(inspect(Target).columns.keys()) - {"id", "created_at"}
    return Target(**{name: getattr(target, name) for name in names})


def latest_decisions(db: Session, target_ids: Collection[int]) -> dict[int, Decision]:
    """By the target's id. A target that has never been decided is left out."""
    latest = select(func.max(Decision.id)).where(Decision.target_id.in_(target_ids))
    found = select(Decision).where(Decision.id.in_(latest.group_by(Decision.target_id)))
    return {decision.target_id: decision for decision in db.scalars(found)}
