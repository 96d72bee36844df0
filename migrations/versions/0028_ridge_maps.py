"""Ridge maps. Networks and trees lose the general model's proposals, which were of no use there."""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"

_OF_NETWORKS = "dataset_id IN (SELECT id FROM datasets WHERE structure != 'shape')"


def upgrade() -> None:
    op.create_table(
        "ridge_maps",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("item_id", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("file", sa.Text),
        sa.Column("contents", sa.JSON(none_as_null=True)),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_ridge_maps"),
        sa.UniqueConstraint("item_id", "key", name="uq_ridge_maps_item_id_key"),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_ridge_maps_item_id"),
        sqlite_autoincrement=True,
    )
    op.execute(
        "DELETE FROM jobs WHERE kind IN ('proposals', 'acceptance') "
        f"AND subject_id IN (SELECT id FROM items WHERE {_OF_NETWORKS})"
    )
    op.execute(f"UPDATE items SET proposals = NULL, proposals_failure = NULL WHERE {_OF_NETWORKS}")
