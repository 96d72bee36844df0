"""An item's ignored objects and COCO ids, and the area under which its objects are ignored."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("items", sa.Column("min_area", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("items", sa.Column("extras", sa.Text()))
    op.add_column("items", sa.Column("earlier_extras", sa.JSON(none_as_null=True)))
