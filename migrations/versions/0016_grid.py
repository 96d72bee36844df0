"""The settings of the grid, of stopping early and of fixing, and where each answer was made.
The queue can be searched by label.

A dataset that exists keeps the editor, all its votes, and shapes that only a manager changes.
"""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    for table, name, type_, default in (
        ("datasets", "workspace", sa.String(16), "editor"),
        ("datasets", "check_share", sa.Double(), "0.05"),
        ("datasets", "stop_early", sa.Boolean(), sa.false()),
        ("datasets", "allows_fixes", sa.Boolean(), sa.false()),
        ("tasks", "made_in", sa.String(16), "editor"),
        ("items", "sole_label", sa.Text(), ""),
    ):
        op.add_column(table, sa.Column(name, type_, nullable=False, server_default=default))
    op.add_column("members", sa.Column("batch_label", sa.Text))
    op.execute(
        "UPDATE items SET sole_label = coalesce(("
        " SELECT CASE WHEN min(label) = max(label) THEN min(label) END FROM targets"
        " WHERE item_id = items.id AND revision = items.revision), '')"
    )
    queue = ["dataset_id", "offer", "team", "is_first", "sole_label", "id", "upload_id"]
    op.create_index("ix_items_queue_by_label", "items", queue)
