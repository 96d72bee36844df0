"""An item has a column for the histogram bin of each measure, and no unused picture type."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

# `bins` had two decimal digits for each measure: 0 for none, or else the bin counted from 1.
_DIGITS_AT = {"reconstruction_error_bin": 10_000, "simplicity_bin": 100, "agreement_bin": 1}


def upgrade() -> None:
    op.drop_index("ix_items_dataset_id_state_bins", "items")
    for name in _DIGITS_AT:
        op.add_column("items", sa.Column(name, sa.SmallInteger))
    unpacked = [f"{name} = nullif(bins / {at} % 100, 0) - 1" for name, at in _DIGITS_AT.items()]
    op.execute(f"UPDATE items SET {', '.join(unpacked)} WHERE bins <> 0")
    op.drop_column("items", "bins")
    op.drop_column("items", "picture_type")
    op.create_index("ix_items_histograms", "items", ["dataset_id", "state", *_DIGITS_AT])
    # Of two indexes that fit a query equally well, SQLite uses the newer. For a search by state
    # that should be this one, which reads the rows in order.
    op.drop_index("ix_items_dataset_id_state_id", "items")
    op.create_index("ix_items_dataset_id_state_id", "items", ["dataset_id", "state", "id"])
