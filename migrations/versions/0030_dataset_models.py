"""A dataset's own models, finished regions, and what made an item's proposals."""

import sqlalchemy as sa
from alembic import op

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    op.add_column(
        "datasets", sa.Column("trains_model", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("tasks", sa.Column("kept_proposals", sa.Text))
    op.add_column("items", sa.Column("proposed_by", sa.String(16)))
    op.add_column("items", sa.Column("proposing_model_id", sa.Integer))
    op.add_column("items", sa.Column("sureness", sa.Integer))
    op.execute("UPDATE items SET proposed_by = 'general' WHERE proposals IS NOT NULL")
    has_sureness = sa.text("sureness IS NOT NULL")
    op.create_index(
        "ix_items_queue_by_sureness",
        "items",
        ["dataset_id", "offer", "team", "is_first", "sureness", "id"],
        sqlite_where=has_sureness,
        postgresql_where=has_sureness,
    )
    _create_models()
    _create_regions()


def _create_models() -> None:
    op.create_table(
        "dataset_models",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("dataset_id", sa.Integer, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("is_given", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("file", sa.Text),
        *(
            sa.Column(name, sa.Integer, nullable=False, server_default="0")
            for name in ("size", "pictures", "scored_pictures", "compared_pictures")
        ),
        sa.Column("picture_keys", sa.JSON(none_as_null=True)),
        sa.Column("truth_keys", sa.JSON(none_as_null=True)),
        sa.Column(
            "picture_scores", sa.JSON(none_as_null=True), nullable=False, server_default="{}"
        ),
        *(sa.Column(name, sa.Double) for name in ("score", "compared_score", "rival_score")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_dataset_models"),
        sa.ForeignKeyConstraint(
            ["dataset_id"], ["datasets.id"], name="fk_dataset_models_dataset_id"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_dataset_models_dataset_id", "dataset_models", ["dataset_id"])


def _create_regions() -> None:
    op.create_table(
        "finished_regions",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("task_id", sa.Integer, nullable=False),
        sa.Column("item_id", sa.Integer, nullable=False),
        sa.Column("boxes", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("outlines", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_finished_regions"),
        sa.UniqueConstraint("task_id", name="uq_finished_regions_task_id"),
        *(
            sa.ForeignKeyConstraint(
                [f"{name}_id"], [f"{name}s.id"], name=f"fk_finished_regions_{name}_id"
            )
            for name in ("task", "item")
        ),
    )
    op.create_index("ix_finished_regions_item_id", "finished_regions", ["item_id"])
