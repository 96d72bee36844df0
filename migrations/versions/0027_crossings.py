"""Whether a dataset's strands can cross, and the rules by which an item's masks are read."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column(
        "datasets", sa.Column("strands_cross", sa.Boolean, nullable=False, server_default=sa.true())
    )
