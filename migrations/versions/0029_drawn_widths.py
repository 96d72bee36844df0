"""A network's target records the pixels that were only drawn, whose widths are not exported."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"

_NETWORKS = "SELECT id FROM datasets WHERE structure <> 'shape' AND NOT is_purged"
_ITEMS = f"SELECT id FROM items WHERE dataset_id IN ({_NETWORKS})"


def upgrade() -> None:
    op.add_column("targets", sa.Column("drawn", sa.Text()))
    # People had only a brush and a polygon, so all of their outlines is drawn.
    by_people = f"{_ITEMS} AND outlines IS NOT NULL AND NOT is_outlined_by_model"
    op.execute(f"UPDATE targets SET drawn = shape WHERE item_id IN ({by_people})")
    op.execute(f"DELETE FROM drawings WHERE item_id IN ({_ITEMS})")

    db, now = op.get_bind(), datetime.now(UTC)
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=db)
    job = {"kind": "drawn_widths", "queue": "cpu", "rank": 0, "state": "queued"}
    counters = {"attempts": 0, "done": 0, "total": 0, "due_at": now, "created_at": now}
    with_strokes = f"""{_NETWORKS} AND id IN (SELECT dataset_id FROM items
        WHERE outlines IS NOT NULL OR repairs IS NOT NULL OR drawn_revision IS NOT NULL)"""
    for dataset_id in db.scalars(sa.text(with_strokes)).all():
        db.execute(sa.insert(jobs).values(subject_id=dataset_id, **job, **counters))
