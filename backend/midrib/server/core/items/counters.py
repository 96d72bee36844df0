"""A dataset's totals, such as its number of final items.

A total is the sum of the changes that `lifecycle` appends. Appending means that no two volunteers
wait for the same row, and the rows double as the dashboard's timeline.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Row, Select, bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from midrib.server.core.items.status import ItemStatus
from midrib.server.store.database import Database, execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import CounterChange

# Compacting divides the time since a dataset's first vote into at most this many spans.
_KEPT_SPANS = 128
_MOST_ROWS = 2 * _KEPT_SPANS

_KEYS = ("id", "dataset_id", "team", "created_at")
COUNTER_NAMES = [column.key for column in CounterChange.__table__.c if column.key not in _KEYS]

_INSERT = Prepared(insert(CounterChange).inline())
_ZEROS = dict.fromkeys(COUNTER_NAMES, 0)


def contribution_of(status: ItemStatus) -> dict[str, int]:
    """What one item adds to each total."""
    state, has_targets = status.state, status.target_count > 0
    if state == "aside":
        return {state: 1}
    missing = 0 if state == "failed" else max(status.votes_wanted - status.votes, 0)
    return {
        state: 1,
        "wanting": state == "outlining" or (state != "preparing" and missing > 0),
        "offered": status.offer is not None,
        "without_targets": state == "final" and not has_targets,
        "flagged": status.is_flagged,
        "to_review": status.awaits_review,
        "reviewed": status.is_reviewed,
        "gold": status.is_gold,
        "targets": status.target_count,
        "votes": status.votes,
        "grid_votes": status.grid_votes,
        "votes_missing": missing,
    }


def record_change(db: Session, dataset_id: int, change: Mapping[str, int], team: int = 0) -> None:
    if any(change.values()):
        amounts = {name: int(amount) for name, amount in change.items()}
        _INSERT.run(db, dataset_id=dataset_id, team=team, **_ZEROS | amounts)


def select_sums(*names: str) -> Select[*tuple[Any, ...]]:
    """Selects the named totals. The statement has the parameter `dataset_id`."""
    sums = (func.coalesce(func.sum(getattr(CounterChange, name)), 0).label(name) for name in names)
    return select(*sums).where(CounterChange.dataset_id == bindparam("dataset_id"))


def totals(db: Session, dataset_id: int) -> dict[str, int]:
    return dict(_TOTALS.first(db, dataset_id=dataset_id)._asdict())


def totals_by_team(db: Session, dataset_id: int, teams: Collection[int]) -> list[Any]:
    """A row for each of these teams, with `team`, `offered`, `wanting` and `preparing`."""
    rows = _BY_TEAM.run(db, dataset_id=dataset_id) if teams else []
    return [row for row in rows if row.team in teams]


def teams_with_work(db: Session, dataset_id: int) -> set[int]:
    """The teams that have an item which lacks an outline or a vote."""
    return {row.team for row in _BY_TEAM.run(db, dataset_id=dataset_id) if row.wanting}


def changes(db: Session, dataset_id: int) -> Sequence[CounterChange]:
    """The dataset's changes, oldest first. Some may have been merged by `compact`."""
    found = select(CounterChange).filter_by(dataset_id=dataset_id)
    return db.scalars(found.order_by(CounterChange.created_at)).all()


def compact(database: Database) -> None:
    """Merges changes that are close in time, so that summing stays quick. No total changes."""
    keys = CounterChange.dataset_id, CounterChange.team
    with database.read() as db:
        crowded = db.execute(select(*keys).group_by(*keys).having(func.count() > _MOST_ROWS)).all()
    columns = CounterChange.created_at, *(getattr(CounterChange, name) for name in COUNTER_NAMES)
    for key in (row._asdict() for row in crowded):
        with database.write() as db:
            taken = execute_core(db, delete(CounterChange).filter_by(**key).returning(*columns))
            rows = _compacted(sorted(taken, key=attrgetter("created_at")))
            _INSERT.run_each(db, [key | row for row in rows])


def _compacted(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[dict[str, Any]]:
    """One row for each span of time, dated by its last change. One span precedes the first vote."""
    start = next((row.created_at for row in rows if row.votes_cast), now())
    # The width is a power of two, so that the spans of earlier runs lie within the new ones.
    width = 2 ** math.ceil(math.log2(max((now() - start).total_seconds() / _KEPT_SPANS, 1)))

    def span_of(row: Row[*tuple[Any, ...]]) -> float | None:
        return row.created_at.timestamp() // width if row.created_at >= start else None

    merged = []
    for _, group in groupby(rows, span_of):
        span = list(group)
        sums = {name: sum(getattr(row, name) for row in span) for name in COUNTER_NAMES}
        merged.append({"created_at": span[-1].created_at, **sums})
    return merged


_TOTALS = Prepared(select_sums(*COUNTER_NAMES))
_BY_TEAM = Prepared(
    select_sums("offered", "wanting", "preparing")
    .add_columns(CounterChange.team)
    .group_by(CounterChange.team)
)
