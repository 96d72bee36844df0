"""Changes for reviews."""

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    pass
