"""What a manager decided stays, and a study's participants keep their numbers.

It also mends the items that schema 0007 left wrong. Their datasets get a settling job.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_Row = sa.Row[*tuple[Any, ...]]


def upgrade() -> None:
    for name in ("votes_accepted", "votes_needed_then"):
        op.add_column("marks", sa.Column(name, sa.Integer, server_default="0", nullable=False))
    op.add_column("tasks", sa.Column("item_version", sa.Text))
    op.add_column(
        "tasks", sa.Column("is_held_back", sa.Boolean, server_default=sa.false(), nullable=False)
    )
    op.add_column("sittings", sa.Column("number", sa.Integer))
    db, schema = op.get_bind(), sa.MetaData()
    schema.reflect(db)
    changed = _convert_early_decisions(db, schema.tables)
    changed |= _return_study_items(db) | _reopen_answered_flags(db)
    _settle_later(db, schema.tables, changed)
    _number_participants(db)
    with op.batch_alter_table("marks") as batch:
        batch.drop_column("is_decided_early")


def _convert_early_decisions(db: sa.Connection, tables: Any) -> set[int]:
    """The mark had meant that any one vote is enough. Returns the datasets that have one."""
    marks, items, datasets = tables["marks"], tables["items"], tables["datasets"]
    found = sa.select(marks, items.c.dataset_id, items.c.votes, items.c.is_cleaned_by_width)
    found = found.add_columns(datasets.c.votes_needed).join_from(marks, items).join(datasets)
    rows = db.execute(found.where(marks.c.is_decided_early)).all()
    for mark in rows:
        if mark.review_id and mark.review_yields and not mark.votes_asked:
            # The wait for more votes was ended, and those that the review overruled had decided.
            change: dict[str, Any] = {"review_yields": False}
        else:
            accepted, needed = _votes_behind(db, tables, mark)
            change = {"votes_accepted": accepted, "votes_needed_then": needed}
        db.execute(sa.update(marks).filter_by(id=mark.id).values(change))
    return {mark.dataset_id for mark in rows}


def _votes_behind(db: sa.Connection, tables: Any, mark: _Row) -> tuple[int, int]:
    """The votes that an item had and needed when it was marked, as its decisions tell."""
    decisions, targets = tables["decisions"], tables["targets"]
    found = sa.select(decisions.c.submissions, decisions.c.created_at).join(targets)
    found = found.filter_by(item_id=mark.item_id, revision=mark.revision, position=0)
    found = found.where(decisions.c.review_id.is_(None)).order_by(decisions.c.id)
    earlier, later = list[int](), list[int]()
    for votes, created_at in db.execute(found):
        (earlier if created_at < mark.created_at else later).append(len(votes))
    # Schema 0002 made marks long after their decisions. Only later items are cleaned by width.
    if earlier and mark.is_cleaned_by_width and not _was_open(db, tables, mark):
        # It had had its votes, and a manager only stopped waiting for more.
        return (accepted := max(*earlier, *later, 1)), accepted
    return max(*(later or earlier[-1:] or [mark.votes]), 1), mark.votes_needed


def _was_open(db: sa.Connection, tables: Any, mark: _Row) -> bool:
    """Whether the totals show that making the mark decided an item that had been open."""
    tallies = tables["tallies"]
    found = sa.select(tallies.c.open, tallies.c.votes_cast).filter_by(dataset_id=mark.dataset_id)
    found = found.where(tallies.c.created_at >= mark.created_at).order_by(tallies.c.created_at)
    tally = db.execute(found.limit(1)).first()
    return tally is not None and tally.open < 0 and not tally.votes_cast


def _return_study_items(db: sa.Connection) -> set[int]:
    """Nobody outlines in a study, so an item that was sent there gets its shape and picks back."""
    stranded = "stage = 'outlining' AND dataset_id IN (SELECT id FROM datasets WHERE is_study)"
    db.execute(
        sa.text(f"""DELETE FROM jobs WHERE kind IN ('proposals', 'acceptance')
            AND subject_id IN (SELECT id FROM items WHERE {stranded})""")
    )
    returned = sa.text(f"""UPDATE items SET stage = 'shaped', revision = revision_sent_back
        WHERE {stranded} RETURNING dataset_id""")
    return set(db.scalars(returned))


def _reopen_answered_flags(db: sa.Connection) -> set[int]:
    """Whoever flagged a shape that came back from outlining unchanged may prune it."""
    reopened = sa.text("""UPDATE tasks SET state = 'open', flag_reason = NULL
        WHERE state = 'flagged' AND kind = 'prune'
        AND revision = (SELECT revision FROM items WHERE items.id = tasks.item_id)
        AND leased_until <= (
            SELECT max(submissions.created_at) FROM tasks AS outline
            JOIN submissions ON submissions.id = outline.submission_id
            WHERE outline.item_id = tasks.item_id AND outline.kind = 'outline'
        ) RETURNING dataset_id""")
    return set(db.scalars(reopened))


def _settle_later(db: sa.Connection, tables: Any, dataset_ids: Collection[int]) -> None:
    items, now = tables["items"], datetime.now(UTC)
    job = {"kind": "settling", "queue": "cpu", "rank": 0, "state": "queued", "attempts": 0}
    job |= {"done": 0, "due_at": now, "created_at": now}
    for dataset_id in sorted(dataset_ids):
        size = db.scalar(sa.select(sa.func.count()).where(items.c.dataset_id == dataset_id))
        db.execute(sa.insert(tables["jobs"]).values(**job, subject_id=dataset_id, total=size))


def _number_participants(db: sa.Connection) -> None:
    """As the report numbered them. Those who are excluded follow the others."""
    found = sa.text("""SELECT sittings.id, dataset_id, "group", member_id
        FROM sittings JOIN members ON members.id = member_id
        WHERE sittings.id IN (SELECT sitting_id FROM picks)
        ORDER BY is_excluded, round, member_id""")
    groups = defaultdict[tuple[int, int], dict[int, int]](dict)
    for sitting_id, dataset_id, group, member_id in db.execute(found).all():
        numbers = groups[dataset_id, group]
        number = numbers.setdefault(member_id, len(numbers) + 1)
        numbered = sa.text("UPDATE sittings SET number = :number WHERE id = :id")
        db.execute(numbered, {"number": number, "id": sitting_id})
