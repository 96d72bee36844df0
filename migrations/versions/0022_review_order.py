"""The items that await a review are indexed in the orders in which managers get them."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.drop_index("ix_items_dataset_id_awaits_review", "items")
    for name, key in (("agreement", "agreement"), ("label", "sole_label")):
        op.create_index(
            f"ix_items_review_by_{name}",
            "items",
            ["dataset_id", "is_flagged", key, "id"],
            sqlite_where=sa.text("awaits_review = 1"),
            postgresql_where=sa.text("awaits_review"),
        )
