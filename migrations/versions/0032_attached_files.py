"""What uploads of proposals and replacements do to existing items."""

import sqlalchemy as sa
from alembic import op

revision = "0032"
down_revision = "0031"


def upgrade() -> None:
    op.add_column("uploads", sa.Column("cost", sa.JSON(none_as_null=True)))
    op.create_table(
        "attachments",
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("id", "upload_id", "item_id", "revision")
        ),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("file", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("picture", "given", "outlines")),
        *(sa.Column(name, sa.JSON(none_as_null=True)) for name in ("change", "repairs", "others")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_attachments"),
        sa.UniqueConstraint("upload_id", "item_id", name="uq_attachments_upload_id_item_id"),
        *(
            sa.ForeignKeyConstraint(
                [f"{name}_id"], [f"{name}s.id"], name=f"fk_attachments_{name}_id"
            )
            for name in ("upload", "item")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_attachments_item_id", "attachments", ["item_id"])
