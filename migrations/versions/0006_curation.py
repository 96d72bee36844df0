"""Items can be curated and deleted, people come from platforms, and releases have credits."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_JSON, _KEYWORD, _MOMENT = sa.JSON(none_as_null=True), sa.String(16), sa.DateTime(timezone=True)
_FRESH_IDS: dict[str, Any] = {"sqlite_autoincrement": True}


def upgrade() -> None:
    for table, columns in _new_columns().items():
        for column in columns:
            op.add_column(table, column)
    op.execute("UPDATE items SET imported_split = split")
    op.execute("UPDATE targets SET own_label = label")
    _create_tables()

    for order in (["id", "lot"], ["lot", "id"]):
        op.drop_index(f"ix_items_dataset_id_offer_{'_'.join(order)}", "items")
        _index("items", "dataset_id", "offer", "team", "is_first", *order)
    figures = ["dataset_id", "user_id", "state", "kind", "active_ms", "agreement"]
    op.drop_index(f"ix_tasks_{'_'.join(figures)}", "tasks")
    op.create_index("ix_tasks_figures", "tasks", [*figures, "is_carried"])
    _index("targets", "item_id", "revision", "label")
    _index("members", "dataset_id", "participant_key", unique=True)
    # Without these, deleting one row would read a whole table.
    _index("marks", "review_id")
    _index("decisions", "review_id")
    _index("tasks", "gold_id")
    _index("picks", "target_id")

    if op.get_bind().dialect.name == "sqlite":
        for table in (
            *("datasets", "invites", "uploads", "items", "tasks", "submissions"),
            *("reviews", "decisions", "releases"),
        ):
            with op.batch_alter_table(table, recreate="always", table_kwargs=_FRESH_IDS):
                pass


def _new_columns() -> dict[str, list[sa.Column[Any]]]:
    def terms() -> list[sa.Column[Any]]:
        codes = (sa.Column(name, sa.Text) for name in ("completion_code", "completion_url"))
        return [_filled("consent", sa.Text(), ""), *codes]

    return {
        "users": [_flag("is_erased")],
        "datasets": [_flag("puts_some_first"), _flag("is_purged")],
        "members": [
            _filled("teams", _JSON, "[]"),
            sa.Column("participant", sa.Text),
            sa.Column("participant_key", sa.Text),
            _number("invite_id"),
            sa.Column("consented_at", _MOMENT),
            *terms(),
        ],
        "invites": [
            _number("uses"),
            sa.Column("max_uses", sa.Integer),
            sa.Column("cap", sa.Integer),
            *terms(),
        ],
        "tallies": [_number("team"), _number("aside")],
        "items": [
            sa.Column("imported_split", _KEYWORD),
            sa.Column("given_label", sa.Text),
            _flag("is_first"),
            _number("team"),
            _flag("is_set_aside"),
            sa.Column("target_labels", _JSON),
            sa.Column("dropped_targets", _JSON),
        ],
        "targets": [_filled("own_label", sa.Text(), "")],
        "releases": [
            _filled("credits", _JSON, "{}"),
            _filled("gallery", _JSON, "[]"),
            sa.Column("withdrawal", sa.Text),
            _flag("is_purged"),
        ],
    }


def _create_tables() -> None:
    _table(
        "curations",
        *_reference("curations", "dataset_id", "datasets"),
        sa.Column("action", _JSON, nullable=False),
        sa.Column("selection", _JSON, nullable=False),
        sa.Column("last_item_id", sa.Integer, nullable=False),
        sa.Column("sheet", sa.Text),
        sa.Column("state", _KEYWORD, nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("total", sa.Integer),
        sa.Column("changed", sa.Integer, nullable=False),
        sa.Column("notes", _JSON, nullable=False),
        **_FRESH_IDS,
    )
    _index("curations", "dataset_id")
    _table(
        "curation_chunks",
        *_reference("curation_chunks", "curation_id", "curations"),
        sa.Column("after", _JSON, nullable=False),
        sa.Column("before", _JSON),
    )
    _index("curation_chunks", "curation_id")
    _table(
        "fingerprints",
        *_reference("fingerprints", "item_id", "items"),
        sa.Column("cells", sa.Text, nullable=False),
        sa.UniqueConstraint("item_id", name="uq_fingerprints_item_id"),
    )
    counts = ("dataset_id", "user_id", "answers", "scores")
    _table(
        "efforts",
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
        sa.Column("kind", _KEYWORD, nullable=False),
        sa.Column("active_ms", sa.BigInteger, nullable=False),
        sa.Column("score_sum", sa.Double, nullable=False),
    )
    _index("efforts", "dataset_id", "user_id")
    _table(
        "reports",
        sa.Column("kind", _KEYWORD, nullable=False),
        sa.Column("dataset_id", sa.Integer, nullable=False),
        sa.Column("state", _KEYWORD, nullable=False),
        sa.Column("failure", sa.Text),
        sa.Column("result", _JSON),
        sa.UniqueConstraint("kind", "dataset_id", name="uq_reports_kind_dataset_id"),
        **_FRESH_IDS,
    )


def _table(name: str, *parts: Any, **options: Any) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer, nullable=False),
        *parts,
        sa.Column("created_at", _MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
        **options,
    )


def _reference(table: str, name: str, parent: str) -> tuple[Any, ...]:
    key = sa.ForeignKeyConstraint([name], [f"{parent}.id"], name=f"fk_{table}_{name}")
    return sa.Column(name, sa.Integer, nullable=False), key


def _index(table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns), unique=unique)


def _filled(name: str, kind: sa.types.TypeEngine[Any], default: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, server_default=default, nullable=False)


def _flag(name: str) -> sa.Column[Any]:
    return _filled(name, sa.Boolean(), sa.false())


def _number(name: str) -> sa.Column[Any]:
    return _filled(name, sa.Integer(), "0")
