"""A target stores its suggestion's ghosts, and which rule made the suggestion."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("targets", sa.Column("guidance", sa.JSON(none_as_null=True)))
    op.add_column("targets", sa.Column("suggested_by", sa.String(16)))
