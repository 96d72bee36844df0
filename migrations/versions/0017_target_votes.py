"""Votes are counted for each target, which may be flagged or unusable.

Each vote that exists gets its ballots, so that a dataset can stop early on those too.
"""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_PAGE = 1000
_JSON = sa.JSON(none_as_null=True)
_VOTES = sa.text(
    "SELECT tasks.id, structure, answer FROM tasks"
    " JOIN submissions ON submissions.id = submission_id"
    " JOIN datasets ON datasets.id = tasks.dataset_id"
    " WHERE kind = 'prune' AND state = 'submitted' AND tasks.id > :last"
    f" ORDER BY tasks.id LIMIT {_PAGE}"
).columns(answer=_JSON)
_TARGETS = sa.table("targets", sa.column("id", sa.BigInteger), sa.column("tip_groups", _JSON))
_ITEMS = sa.table("items", sa.column("id"), sa.column("first_agreements", _JSON))


def upgrade() -> None:
    op.add_column("tasks", sa.Column("ballots", sa.Text))
    op.add_column("tasks", sa.Column("target_flags", _JSON))
    op.add_column("tasks", sa.Column("unasked", _JSON))
    op.add_column("tasks", _switch("is_asked_again"))
    op.add_column("decisions", _switch("is_unusable"))
    op.add_column("decisions", sa.Column("agreement", sa.Double))
    op.add_column("items", sa.Column("first_agreements", _JSON))
    _spread_first_agreements(op.get_bind())
    op.drop_column("items", "first_agreement")
    _add_ballots(op.get_bind())


def _switch(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def _spread_first_agreements(db: sa.Connection) -> None:
    """Only the lowest was kept. If every target has that one, the item wants what it wanted."""
    found = "SELECT id, first_agreement, target_count FROM items WHERE first_agreement IS NOT NULL"
    rows = [
        {"item_id": item_id, "first_agreements": [agreement] * count}
        for item_id, agreement, count in db.execute(sa.text(found))
    ]
    if rows:
        db.execute(_ITEMS.update().where(_ITEMS.c.id == sa.bindparam("item_id")), rows)


def _add_ballots(db: sa.Connection) -> None:
    last = 0
    while votes := db.execute(_VOTES, {"last": last}).all():
        last, rows = votes[-1].id, []
        for vote in votes:
            ballots = [_ballot(db, vote.structure, target) for target in vote.answer["targets"]]
            rows.append({"id": vote.id, "ballots": ",".join(ballots)})
        db.execute(sa.text("UPDATE tasks SET ballots = :ballots WHERE id = :id"), rows)


def _ballot(db: sa.Connection, structure: str, answer: dict[str, Any]) -> str:
    letter, tips, roots = (
        "s" if structure == "shape" else "n",
        answer["tips"],
        answer.get("roots", []),
    )
    if structure == "tree":
        found = sa.select(_TARGETS.c.tip_groups).where(_TARGETS.c.id == answer["id"])
        parts = (set(tips).intersection(group["tips"]) for group in db.scalar(found) or ())
        if any(part and part.isdisjoint(roots) for part in parts):
            letter = "i"
    labels = answer.get("labels", {}).items()
    labelled = sorted((segment, label) for label, segments in labels for segment in segments)
    choice = tips, answer.get("cuts", []), answer.get("crossings", []), roots, labelled
    return letter + hashlib.sha256(json.dumps(choice).encode()).hexdigest()[:16]
