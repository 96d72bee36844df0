"""A target stores its ghosts and which rule made its suggestion, and grid votes are counted."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("targets", sa.Column("guidance", sa.JSON(none_as_null=True)))
    op.add_column("targets", sa.Column("suggested_by", sa.String(16)))
    for table in ("items", "tallies"):
        op.add_column(
            table, sa.Column("grid_votes", sa.Integer, nullable=False, server_default="0")
        )
