"""The graph of a network now holds its markup, so those that exports have kept are drawn again."""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    # The rows stay, so that their files are known as this site's, and go with their items.
    op.execute("""
        UPDATE drawings SET basis = 'outdated ' || basis WHERE item_id IN (
            SELECT items.id FROM items JOIN datasets ON datasets.id = items.dataset_id
            WHERE datasets.structure <> 'shape')
    """)
