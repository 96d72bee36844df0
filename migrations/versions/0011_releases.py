"""A release knows whether it was downloaded, and whether its pictures hold metadata."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column(
        "releases",
        sa.Column("was_downloaded", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    found = sa.Column(
        "found_metadata", sa.JSON(none_as_null=True), server_default="{}", nullable=False
    )
    op.add_column("releases", found)
    # Nothing recorded downloads, so each release that was made may have had one.
    op.execute("UPDATE releases SET was_downloaded = TRUE WHERE sha256 IS NOT NULL")
    db, has_zip = op.get_bind(), "sha256 IS NOT NULL AND NOT is_purged"
    unchecked = """'{"is_checked": false}'"""
    op.execute(f"UPDATE releases SET found_metadata = {unchecked} WHERE {has_zip}")
    jobs, moment = sa.Table("jobs", sa.MetaData(), autoload_with=db), datetime.now(UTC)
    job = {"kind": "release_check", "queue": "cpu", "rank": 2, "state": "queued"}
    counters = {"attempts": 0, "done": 0, "total": 0, "due_at": moment, "created_at": moment}
    for release_id in db.scalars(sa.text(f"SELECT id FROM releases WHERE {has_zip}")).all():
        db.execute(sa.insert(jobs).values(subject_id=release_id, **job, **counters))
    # The messages of models that did not load named paths on the server, and pages show them.
    for table, column in (("items", "proposals_failure"), ("jobs", "failure")):
        op.execute(
            f"UPDATE {table} SET {column} = 'The model could not be loaded.' "
            f"WHERE {column} LIKE 'The model % could not be loaded.%'"
        )
