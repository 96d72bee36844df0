"""The corrections in an outline, and accepting a model's proposals for the remaining pictures."""

import sqlalchemy as sa
from alembic import op

revision = "0031"
down_revision = "0030"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("corrections", sa.Integer))
    op.add_column("tasks", sa.Column("started_from", sa.String(16)))
    _index_where_set("ix_tasks_corrected", "tasks", "corrections", ["dataset_id"])
    op.add_column("items", sa.Column("accepted_in", sa.Integer))
    op.add_column(
        "items", sa.Column("is_unchecked", sa.Boolean, nullable=False, server_default=sa.false())
    )
    _index_where_set("ix_items_accepted", "items", "accepted_in", ["dataset_id", "accepted_in"])
    op.create_table(
        "bulk_acceptances",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("dataset_id", sa.Integer, nullable=False),
        sa.Column("model_id", sa.Integer, nullable=False),
        sa.Column("last_item_id", sa.Integer, nullable=False),
        sa.Column("reached_item_id", sa.Integer, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("accepted", sa.Integer, nullable=False),
        sa.Column("left_alone", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("restored", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_bulk_acceptances"),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name="fk_bulk_acceptances_dataset_id"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_bulk_acceptances_dataset_id", "bulk_acceptances", ["dataset_id"])


def _index_where_set(name: str, table: str, column: str, columns: list[str]) -> None:
    is_set = sa.text(f"{column} IS NOT NULL")
    op.create_index(name, table, columns, sqlite_where=is_set, postgresql_where=is_set)
