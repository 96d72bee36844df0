"""A dataset can show people what became of their answers, which then cannot be corrected."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    # The defaults stay, since SQLite would copy a whole table to drop one.
    for table, name in (("datasets", "shows_outcomes"), ("tasks", "has_seen_outcome")):
        op.add_column(table, sa.Column(name, sa.Boolean, server_default=sa.false(), nullable=False))
