"""The graph of a network now holds its markup, so those that exports have kept are drawn again."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.execute(
        "DELETE FROM drawings WHERE item_id IN (SELECT items.id FROM items JOIN datasets"
        " ON datasets.id = items.dataset_id WHERE datasets.structure <> 'shape')"
    )
