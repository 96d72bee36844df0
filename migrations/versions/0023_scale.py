"""The height of an item's pixels, and the scale that its files state."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    for table in ("datasets", "items"):
        op.add_column(table, sa.Column("pixel_height", sa.Double))
    op.add_column("items", sa.Column("stated_scale", sa.JSON(none_as_null=True)))
    # Only the stored files can tell an item's scale, and a worker reads those.
    db, now = op.get_bind(), datetime.now(UTC)
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=db)
    job = {"kind": "stored_scales", "queue": "cpu", "rank": 2, "state": "queued"}
    counters = {"attempts": 0, "done": 0, "total": 0, "due_at": now, "created_at": now}
    with_items = (
        "SELECT id FROM datasets WHERE NOT is_purged AND id IN (SELECT dataset_id FROM items)"
    )
    for dataset_id in db.scalars(sa.text(with_items)).all():
        db.execute(sa.insert(jobs).values(subject_id=dataset_id, **job, **counters))
