"""A database has a claim to its store of files, and a worker says if it takes no jobs."""

import secrets
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    claims = op.create_table(
        "store_claims",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("site", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_store_claims"),
    )
    keys = {"site": secrets.token_hex(16), "token": secrets.token_hex(16)}
    op.bulk_insert(claims, [keys | {"created_at": datetime.now(UTC)}])
    op.add_column("workers", sa.Column("stalled", sa.JSON(), nullable=False, server_default="[]"))
