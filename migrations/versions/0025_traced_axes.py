"""Which items have an axis that was drawn from their tracing."""

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    pass
