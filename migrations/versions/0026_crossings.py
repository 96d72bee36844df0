"""Whether a dataset's strands can cross, and the rules by which an item's masks are read."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    for table in ("datasets", "items"):
        op.add_column(
            table, sa.Column("strands_cross", sa.Boolean, nullable=False, server_default=sa.true())
        )
    op.add_column(
        "items", sa.Column("reading_version", sa.Integer, nullable=False, server_default="1")
    )
