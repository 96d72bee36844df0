"""The height of an item's pixels, and the scale that its files state."""

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    pass
