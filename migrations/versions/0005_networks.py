"""A dataset has a structure and a scale, a skeleton has markup, and a vote can be carried over."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    # The defaults stay, since SQLite would copy a whole table to drop one.
    op.add_column(
        "datasets", sa.Column("structure", sa.String(16), server_default="shape", nullable=False)
    )
    op.add_column(
        "datasets",
        sa.Column("labels", sa.JSON(none_as_null=True), server_default="[]", nullable=False),
    )
    for table in ("datasets", "items"):
        op.add_column(table, sa.Column("pixel_size", sa.Double))
        op.add_column(table, sa.Column("unit", sa.Text, server_default="px", nullable=False))
    # Older items keep the cleaning that they had, so that their earlier shapes can return.
    for table, name in (("items", "is_cleaned_by_width"), ("tasks", "is_carried")):
        op.add_column(table, sa.Column(name, sa.Boolean, server_default=sa.false(), nullable=False))
    for table, name in (
        ("targets", "network"),
        ("reviews", "markups"),
        ("decisions", "markup"),
        ("decisions", "merged_markup"),
    ):
        op.add_column(table, sa.Column(name, sa.JSON(none_as_null=True)))
