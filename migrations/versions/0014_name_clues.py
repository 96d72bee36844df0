"""An item keeps the clues that its split and label came from. Earlier ones have their names."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("items", sa.Column("clues", sa.JSON(none_as_null=True)))
