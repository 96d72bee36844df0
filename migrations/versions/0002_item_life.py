"""An item's standing follows from stored inputs: its votes, the settings and managers' marks.

Each dataset gets a settling job, which decides again whatever schema 0001 left wrong. Decisions are
only ever appended, and no release is touched.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_PAGE = 1000
_TALLIES = (
    *("preparing", "failed", "outlining", "open", "deciding", "final", "wanting", "offered"),
    *("without_targets", "flagged", "to_review", "reviewed", "gold", "targets", "votes"),
    *("votes_missing", "votes_cast", "edits"),
)
_JSON = sa.JSON(none_as_null=True)

_Row = sa.Row[*tuple[Any, ...]]


def upgrade() -> None:
    _add_tables()
    added = _add_columns()
    db, schema = op.get_bind(), sa.MetaData()
    schema.reflect(db)
    tables = schema.tables
    _convert_rows(db)
    items = tables["items"]
    for dataset in db.execute(sa.select(tables["datasets"])).all():
        own, last = sa.select(items).filter_by(dataset_id=dataset.id).order_by(items.c.id), 0
        while page := db.execute(own.where(items.c.id > last).limit(_PAGE)).all():
            _convert_items(db, tables, dataset, page)
            last = page[-1].id
        _count(db, tables, dataset)
    _add_jobs(db, tables)
    _drop_the_rest(added)


def _table(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.Integer(), nullable=False),
        *columns,
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{name}"),
    )


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _add_tables() -> None:
    _table(
        "marks",
        *_required(sa.Integer(), "item_id", "revision", "votes_asked"),
        *_required(sa.Boolean(), "review_yields", "is_gold", "is_decided_early"),
        sa.Column("review_id", sa.Integer()),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_marks_item_id"),
        sa.ForeignKeyConstraint(["review_id"], ["reviews.id"], name="fk_marks_review_id"),
        sa.UniqueConstraint("item_id", "revision", name="uq_marks_item_id_revision"),
    )
    _table(
        "drawings",
        *_required(sa.Integer(), "item_id"),
        *_required(sa.Text(), "basis"),
        *_required(_JSON, "files", "measures"),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="fk_drawings_item_id"),
        sa.UniqueConstraint("item_id", "basis", name="uq_drawings_item_id_basis"),
    )
    _table("tallies", *_required(sa.Integer(), "dataset_id", *_TALLIES))
    op.create_index("ix_tallies_dataset_id", "tallies", ["dataset_id"])


def _add_columns() -> dict[str, list[str]]:
    """Returns those that have a default only to fill the rows that exist."""
    number, no = (sa.Integer(), sa.text("0")), (sa.Boolean(), sa.false())
    text = (sa.Text(), None)
    columns: dict[str, dict[str, tuple[Any, Any]]] = {
        "items": {
            "stage": (sa.String(16), "shaped"),
            "offer": (sa.String(16), None),
            **dict.fromkeys(["is_reviewed", "awaits_review"], no),
            "first_agreement": (sa.Double(), None),
            **dict.fromkeys(
                ["last_revision", "revision_sent_back", "votes_wanted", "bins"], number
            ),
            **dict.fromkeys(["awaited", "compared", "basis"], text),
        },
        "tasks": {"holds_place": no, "is_flag_dismissed": no},
        "reviews": {"revision": number},
        "releases": {"snapshot": text},
        "jobs": {"details": (_JSON, None), "done": number, "total": number, "failure": text},
    }
    for table, own in columns.items():
        for name, (kind, value) in own.items():
            op.add_column(
                table, sa.Column(name, kind, server_default=value, nullable=value is None)
            )
    return {t: [n for n, c in own.items() if c[1] is not None] for t, own in columns.items()}


def _convert_rows(db: sa.Connection) -> None:
    current = (
        "SELECT 1 FROM items WHERE items.id = tasks.item_id AND items.revision = tasks.revision"
    )
    for statement in (
        "UPDATE jobs SET kind = 'fit' WHERE kind = 'learning'",
        "DELETE FROM jobs WHERE kind = 'integration' AND state <> 'failed'",
        "UPDATE items SET last_revision = revision, is_reviewed = (review_id IS NOT NULL)",
        "UPDATE items SET stage = state WHERE state IN ('preparing', 'outlining')",
        # A failed integration is simply tried again.
        """UPDATE items SET stage = 'preparing' WHERE state = 'failed' AND id NOT IN
            (SELECT subject_id FROM jobs WHERE kind = 'integration')""",
        """UPDATE items SET failure = NULL, state = 'deciding'
            WHERE state = 'failed' AND stage = 'shaped'""",
        "DELETE FROM jobs WHERE kind = 'integration'",  # settling asks for those still needed
        "UPDATE items SET revision_sent_back = revision - 1 WHERE state = 'outlining'",
        """UPDATE items SET awaits_review = TRUE
            WHERE is_flagged OR state = 'final' AND target_count > 0 AND NOT is_reviewed""",
        f"""UPDATE tasks SET holds_place = TRUE WHERE state = 'open' AND EXISTS ({current} AND
            (tasks.kind = 'prune' OR tasks.kind = 'outline' AND items.state = 'outlining'))""",
        f"""UPDATE tasks SET is_flag_dismissed = TRUE
            WHERE state = 'flagged' AND EXISTS ({current} AND NOT items.is_flagged)""",
        # A review's revision is that of whatever names it.
        """UPDATE reviews SET revision = found.revision FROM (
            SELECT review_id, revision FROM decisions JOIN targets ON targets.id = target_id
            UNION SELECT gold_id, revision FROM tasks UNION SELECT review_id, revision FROM items
        ) AS found WHERE found.review_id = reviews.id""",
    ):
        db.execute(sa.text(statement))


def _convert_items(db: sa.Connection, tables: Any, dataset: _Row, items: Sequence[_Row]) -> None:
    targets, decisions, tasks = tables["targets"], tables["decisions"], tables["tasks"]
    ids = [item.id for item in items]
    shapes = defaultdict[int, dict[int, list[tuple[str, str]]]](dict)  # by item and revision
    found = sa.select(targets.c.item_id, targets.c.revision, targets.c.label, targets.c.shape)
    found = found.where(targets.c.item_id.in_(ids)).order_by(targets.c.position)
    for item_id, number, label, shape in db.execute(found):
        shapes[item_id].setdefault(number, []).append((label, shape))
    # An item's targets are decided together, so the first speaks for them all.
    found = sa.select(targets.c.item_id, targets.c.revision, decisions).join(decisions)
    found = found.where(targets.c.item_id.in_(ids), targets.c.position == 0)
    latest = {(d.item_id, d.revision): d for d in db.execute(found.order_by(decisions.c.id))}
    found = sa.select(tasks.c.item_id, tasks.c.revision).where(tasks.c.item_id.in_(ids))
    found = found.filter_by(state="submitted", kind="prune")
    voted = Counter((item_id, number) for item_id, number in db.execute(found))

    marks, drawings, changes = [], [], []
    for item in items:
        own, decision = shapes[item.id], latest.get((item.id, item.revision))
        marks.append(_marks_of(dataset, item, decision))
        reviews = {n: d.review_id for n in own if (d := latest.get((item.id, n))) and d.review_id}
        marks += [
            _marks(item.id, n, review_id=review)
            for n, review in reviews.items()
            if n != item.revision
        ]
        change = {"item": item.id, "revision": item.revision, "basis": None, "bins": _bins(item)}
        # A shape that came back, as after "Undo repair", was given a revision with nothing on it.
        if item.state == "open" and not voted[item.id, item.revision] and not decision:
            same = [n for n in own if own[n] == own.get(item.revision)]
            had_work = [n for n in same if voted[item.id, n] or n in reviews]
            change["revision"] = max(had_work, default=item.revision)
        elif item.truth and (basis := _basis_of(dataset, item, decision)):
            change["basis"] = basis
            drawings.append({"item_id": item.id, "basis": basis, **item.truth})
        changes.append(change)
    _insert(
        db,
        tables["marks"],
        [own for own in marks if own != _marks(own["item_id"], own["revision"])],
    )
    _insert(db, tables["drawings"], drawings)
    db.execute(sa.update(tables["items"]).filter_by(id=sa.bindparam("item")), changes)
    moved = [
        own["item"]
        for own, item in zip(changes, items, strict=True)
        if own["revision"] != item.revision
    ]
    db.execute(sa.update(tasks).where(tasks.c.item_id.in_(moved)).values(holds_place=False))


def _bins(item: _Row) -> int:
    measures = (item.reconstruction_error, 0.005), (item.simplicity, 0.025), (item.agreement, 0.05)
    first, second, third = (
        0 if value is None else min(int(value / width + 1e-9) + 1, 20) for value, width in measures
    )
    return 10_000 * first + 100 * second + third


def _marks(item_id: int, number: int, **marks: object) -> dict[str, Any]:
    unmarked = {"review_yields": False, "is_gold": False, "is_decided_early": False}
    return {
        "item_id": item_id,
        "revision": number,
        "review_id": None,
        "votes_asked": 0,
        **unmarked,
        **marks,
    }


def _marks_of(dataset: _Row, item: _Row, decision: _Row | None) -> dict[str, Any]:
    marks = _marks(item.id, item.revision, review_id=item.review_id, is_gold=item.is_gold)
    marks["is_decided_early"] = item.is_hurried
    if item.review_id or item.is_hurried:
        return marks
    wanted = dataset.votes_needed + item.extra_votes
    # Votes that a manager asked for, and those for a dispute, shared a column. A dispute never had
    # a decision from fewer votes than it wanted.
    was_decided_sooner = decision is not None and len(decision.submissions) < wanted
    is_disputed = item.agreement is not None and item.agreement < dataset.extra_votes_below
    if item.extra_votes and (item.extra_votes != dataset.extra_votes or was_decided_sooner):
        marks["votes_asked"] = wanted
    elif (
        item.state == "final"
        and is_disputed
        and item.votes < dataset.votes_needed + dataset.extra_votes
    ):
        marks["votes_asked"] = item.votes  # extra votes were switched on later, and it stays final
    if decision and decision.review_id:  # asking for votes dropped it
        marks |= {"review_id": decision.review_id, "review_yields": True}
    return marks


def _basis_of(dataset: _Row, item: _Row, decision: _Row | None) -> str | None:
    """The key of what its decision was made from, if that is certain."""
    if decision is None:
        return None if item.target_count else f"{item.revision}/{dataset.rule}/"
    # The rule `majority` falls back on the paper's, whose names it then has.
    rule = "majority" if decision.rule == "majority" else "paper"
    rules = {own["rule"] == "majority" for own in item.truth["measures"]}
    if len(rules) > 1:
        return None
    votes = ",".join(map(str, sorted(decision.submissions)))
    return f"{item.revision}/{decision.review_id or rule}/{votes}"


def _count(db: sa.Connection, tables: Any, dataset: _Row) -> None:
    """Tallies that sum to the items as they now stand, spread over the time that the work took."""
    items, tasks = tables["items"], tables["tasks"]
    sums = {"flagged": "is_flagged", "reviewed": "is_reviewed", "gold": "is_gold"}
    sums |= {"to_review": "awaits_review", "targets": "target_count", "votes": "votes"}
    columns = [items.c[name] for name in ("state", *sums.values())]
    found = sa.select(sa.func.count(), *columns).filter_by(dataset_id=dataset.id).group_by(*columns)
    totals = Counter[str]()
    for count, state, *amounts in db.execute(found):
        share = dict(zip(sums, amounts, strict=True))
        share |= {state: 1, "wanting": state == "outlining"}
        share |= {"without_targets": state == "final" and not share["targets"]}
        totals.update({name: count * amount for name, amount in share.items()})

    voted = sa.select(tasks.c.voted_at, tasks.c.edits).filter_by(dataset_id=dataset.id)
    decided = sa.select(items.c.decided_at).filter_by(dataset_id=dataset.id, state="final")
    events = [
        *(
            (at, {"votes": 1, "votes_cast": 1, "edits": n or 0})
            for at, n in db.execute(voted)
            if at
        ),
        *((at, {"final": 1}) for at in db.scalars(decided) if at),
    ]
    events.sort(key=lambda event: event[0])
    rows = []
    if events:
        width = max((events[-1][0] - events[0][0]).total_seconds() / 128, 1)
        for _, span in groupby(
            events, lambda own: (own[0] - events[0][0]).total_seconds() // width
        ):
            times, changes = zip(*span, strict=True)
            work = sum(map(Counter, changes), Counter[str]())
            totals.subtract({name: work[name] for name in ("votes", "final")})
            rows.append({"created_at": times[-1], **work})
    rows.append({"created_at": events[-1][0] if events else dataset.created_at, **totals})
    blank = {"dataset_id": dataset.id, **dict.fromkeys(_TALLIES, 0)}
    _insert(db, tables["tallies"], [blank | row for row in rows])


def _add_jobs(db: sa.Connection, tables: Any) -> None:
    sizes = db.execute(sa.text("SELECT dataset_id, count(*) FROM items GROUP BY dataset_id")).all()
    outdated = db.scalars(
        sa.text("""SELECT id FROM tasks WHERE state = 'submitted' AND gold_id < (SELECT max(id)
            FROM reviews WHERE item_id = tasks.item_id AND revision = tasks.revision)""")
    ).all()
    jobs = [{"kind": "settling", "subject_id": own, "total": size} for own, size in sizes]
    jobs += [{"kind": "scoring", "subject_id": own, "total": 0} for own in outdated]
    alike = {
        "queue": "cpu",
        "rank": 0,
        "state": "queued",
        "attempts": 0,
        "due_at": datetime.now(UTC),
    }
    _insert(db, tables["jobs"], [job | alike for job in jobs])


def _insert(db: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        db.execute(sa.insert(table), [{"created_at": datetime.now(UTC), **row} for row in rows])


def _drop_the_rest(added: dict[str, list[str]]) -> None:
    for table, index in (
        ("items", "ix_items_dataset_id_decided_at"),
        ("items", "ix_items_dataset_id_state_lot"),
        ("tasks", "ix_tasks_dataset_id_voted_at_edits"),
        ("tasks", "ix_tasks_dataset_id_state_user_id_kind_active_ms"),
        ("submissions", "uq_submissions_one_vote"),
    ):
        op.drop_index(index, table)
    dropped = {
        "items": ["extra_votes", "is_hurried", "review_id", "truth", "decided_at"],
        "submissions": ["counts"],
    }
    for table in sorted(added.keys() | dropped.keys()):
        options = {"sqlite_autoincrement": table == "jobs"}
        with op.batch_alter_table(table, table_kwargs=options) as batch:
            for name in added.get(table, []):
                batch.alter_column(name, server_default=None)
            for name in dropped.get(table, []):
                batch.drop_column(name)
    for table, columns in (
        ("items", ["dataset_id", "id"]),
        ("items", ["dataset_id", "awaits_review"]),
        ("items", ["dataset_id", "state", "bins"]),
        ("items", ["dataset_id", "offer", "id", "lot"]),
        ("items", ["dataset_id", "offer", "lot", "id"]),
        ("tasks", ["dataset_id", "user_id", "state", "kind", "active_ms", "agreement"]),
        ("tasks", ["holds_place"]),
    ):
        op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns)
