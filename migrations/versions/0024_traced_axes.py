"""Which items have an axis that was drawn from their tracing, and what tells skeletons apart."""

from collections import defaultdict
from itertools import count
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"

_JSON = sa.JSON(none_as_null=True)
_ITEMS = sa.table(
    "items",
    *map(sa.column, ("id", "revision", "stage", "outlines", "drawn_revision")),
    *(sa.column(name, _JSON) for name in ("files", "repairs", "dropped_targets")),
)
_TARGETS = sa.text(
    "SELECT revision, shape, holes_filled, specks_dropped FROM targets "
    "WHERE item_id = :id ORDER BY revision, position"
)


def upgrade() -> None:
    op.add_column(
        "targets", sa.Column("skeleton_key", sa.Text(), nullable=False, server_default="")
    )
    op.add_column("items", sa.Column("drawn_revision", sa.Integer()))
    op.add_column("items", sa.Column("before_rereading", _JSON))
    is_drawn = sa.text("drawn_revision IS NOT NULL")
    op.create_index(
        "ix_items_drawn", "items", ["dataset_id"], sqlite_where=is_drawn, postgresql_where=is_drawn
    )

    db, files = op.get_bind(), sa.cast(_ITEMS.c.files, sa.Text)
    is_traced = files.like('%"swc%') | files.like('%"rsml%')
    for item in db.execute(sa.select(_ITEMS).where(is_traced, _ITEMS.c.outlines.is_(None))).all():
        revisions = defaultdict(list)
        for target in db.execute(_TARGETS, {"id": item.id}):
            revisions[target.revision].append(target)
        if revisions:
            found = _unrepaired_revision(item, revisions)
            db.execute(sa.update(_ITEMS).filter_by(id=item.id).values(drawn_revision=found))


def _unrepaired_revision(item: Any, revisions: dict[int, list[Any]]) -> int:
    """The first revision that has all the item's targets, cleaned as they are now."""
    first = min(revisions)
    repaired = {repair["target"] for repair in item.repairs or []}
    sources = (source for source in count() if str(source) not in (item.dropped_targets or ()))
    current = list(zip(sources, revisions.get(item.revision, []), strict=False))

    def is_like(then: Any, now: Any, source: int) -> bool:
        if source in repaired or item.stage != "shaped":  # an undo may be under way
            return bool(then[2:] == now[2:])
        return bool(then.shape == now.shape)

    fitting = (
        number
        for number, targets in revisions.items()
        if len(targets) == len(revisions[first])
        and all(is_like(targets[source], now, source) for source, now in current)
    )
    return next(fitting, first)
