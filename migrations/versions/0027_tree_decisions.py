"""Decisions that make no tree, and the strand labels that a dataset no longer has."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("items", sa.Column("tree_check", sa.String(16)))
    op.add_column(
        "decisions", sa.Column("tree_faults", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column("tallies", sa.Column("reviewing", sa.Integer, nullable=False, server_default="0"))
    op.add_column(
        "datasets",
        sa.Column(
            "removed_labels", sa.JSON(none_as_null=True), nullable=False, server_default="[]"
        ),
    )
