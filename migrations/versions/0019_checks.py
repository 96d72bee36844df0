"""Attention checks: a target's limb, a task's spoiled skeleton, and a member's record."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

_JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    for table, name, type_ in (
        ("targets", "has_limb", sa.Boolean()),
        ("targets", "limb", _JSON),
        ("tasks", "spoiled", _JSON),
        ("members", "checks_owed", sa.Double()),
        ("members", "moved_by", sa.String(16)),
    ):
        op.add_column(table, sa.Column(name, type_, nullable=True))
    for name, column_type, default in (
        ("checks_passed", sa.Integer(), "0"),
        ("checks_missed", sa.Integer(), "0"),
        ("latest_checks", _JSON, "[]"),
        ("last_batch", _JSON, "{}"),
    ):
        op.add_column(
            "members", sa.Column(name, column_type, nullable=False, server_default=default)
        )
