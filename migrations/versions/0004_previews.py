"""An upload can wait as a preview, and an item knows the folder that it was dropped in."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    # The defaults stay, since SQLite would copy a whole table to drop one.
    for table, name in (("items", "root"), ("items", "kept_values"), ("upload_batches", "folder")):
        op.add_column(table, sa.Column(name, sa.Text, server_default="", nullable=False))
    op.add_column(
        "datasets", sa.Column("masks", sa.String(16), server_default="auto", nullable=False)
    )
    op.add_column("uploads", sa.Column("preview", sa.JSON(none_as_null=True)))
