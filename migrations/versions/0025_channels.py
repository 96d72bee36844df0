"""Deep photographs are stretched anew, and an item keeps the picture that it showed before."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("items", sa.Column("earlier_picture", sa.Text()))
    db, now = op.get_bind(), datetime.now(UTC)
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=db)
    job = {"kind": "stored_pictures", "queue": "cpu", "rank": 2, "state": "queued"}
    counters = {"attempts": 0, "done": 0, "total": 0, "due_at": now, "created_at": now}
    with_photographs = """SELECT id FROM datasets WHERE NOT is_purged
        AND id IN (SELECT dataset_id FROM items WHERE preview IS NOT NULL)"""
    for dataset_id in db.scalars(sa.text(with_photographs)).all():
        db.execute(sa.insert(jobs).values(subject_id=dataset_id, **job, **counters))
