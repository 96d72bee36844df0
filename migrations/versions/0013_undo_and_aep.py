"""Curations can be undone in any order, and AEP counts the pictures that have no prediction."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    for table, name in (
        ("curations", "kept"),
        ("curation_chunks", "first_item_id"),
        ("curation_chunks", "last_item_id"),
    ):
        op.add_column(table, sa.Column(name, sa.Integer, server_default="0", nullable=False))
    _bound_chunks(op.get_bind())
    _score_again(op.get_bind())


def _bound_chunks(db: sa.Connection) -> None:
    plain = ("id", "first_item_id", "last_item_id")
    chunks = sa.table("curation_chunks", *map(sa.column, plain), sa.column("after", _JSON))
    for chunk_id in db.scalars(sa.select(chunks.c.id)).all():
        after = db.execute(sa.select(chunks.c.after).filter_by(id=chunk_id)).scalar_one()
        ids = [int(item_id) for item_id in after]
        chunk = sa.update(chunks).filter_by(id=chunk_id)
        db.execute(chunk.values(first_item_id=min(ids), last_item_id=max(ids)))


def _score_again(db: sa.Connection) -> None:
    """An AEP that left pictures out is too low. A baseline's maps are not kept, so it has none."""
    plain = ("id", "release_id", "state")
    results = sa.table(
        "evaluations",
        *map(sa.column, plain),
        sa.column("scores", _JSON),
        sa.column("baseline", _JSON),
    )
    releases = sa.table(
        "releases", sa.column("id"), sa.column("sha256"), sa.column("is_purged", sa.Boolean)
    )
    jobs, now = sa.Table("jobs", sa.MetaData(), autoload_with=db), datetime.now(UTC)
    job = {"kind": "evaluation", "queue": "cpu", "rank": 2, "state": "queued", "attempts": 0}
    job |= {"done": 0, "total": 0, "due_at": now, "created_at": now}
    found = sa.select(results, releases.c.sha256, releases.c.is_purged).join_from(
        results, releases, results.c.release_id == releases.c.id
    )
    for row in db.execute(found.where(results.c.state == "done")).all():
        if not any(row.scores[name] for name in ("missing", "empty", "refused")):
            continue
        can_score = row.baseline is None and row.sha256 and not row.is_purged
        scores = row.scores | {"aep": None, "aep_reverse": None}
        result = sa.update(results).filter_by(id=row.id)
        db.execute(result.values(scores=scores, state="running" if can_score else "done"))
        if can_score:
            db.execute(sa.insert(jobs).values(**job, subject_id=row.id))
