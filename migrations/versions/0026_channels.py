"""The channel that an item is read from."""

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    pass
