"""A dataset's totals, now and over time, as the sum of the changes that `life` appends."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlalchemy import Row, Select, bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from midrib.server.core.items.status import ItemStatus
from midrib.server.store.database import Database, execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import CounterChange

_KEPT_SPANS = 128  # at most, of a dataset's time since its first vote
_MOST_ROWS = 2 * _KEPT_SPANS

_KEYS = ("id", "dataset_id", "team", "created_at")
COUNTER_NAMES = [own.key for own in CounterChange.__table__.columns if own.key not in _KEYS]

_INSERT = Prepared(insert(CounterChange).inline())
_NOTHING = dict.fromkeys(COUNTER_NAMES, 0)


def contribution_of(standing: ItemStatus) -> dict[str, int]:
    """What one item adds to each total."""
    state, has_targets = standing.state, standing.target_count > 0
    if state == "aside":
        return {state: 1}
    missing = 0 if state == "failed" else max(standing.votes_wanted - standing.votes, 0)
    return {
        state: 1,
        "wanting": state == "outlining" or (state != "preparing" and missing > 0),
        "offered": standing.offer is not None,
        "without_targets": state == "final" and not has_targets,
        "flagged": standing.is_flagged,
        "to_review": standing.awaits_review,
        "reviewed": standing.is_reviewed,
        "gold": standing.is_gold,
        "targets": standing.target_count,
        "votes": standing.votes,
        "votes_missing": missing,
    }


def record_change(db: Session, dataset_id: int, change: Mapping[str, int], team: int = 0) -> None:
    if any(change.values()):
        amounts = {name: int(amount) for name, amount in change.items()}
        _INSERT.run(db, dataset_id=dataset_id, team=team, **_NOTHING | amounts)


def select_sums(*names: str) -> Select[*tuple[Any, ...]]:
    """Those totals of the dataset `dataset_id`."""
    sums = (func.coalesce(func.sum(getattr(CounterChange, name)), 0).label(name) for name in names)
    return select(*sums).where(CounterChange.dataset_id == bindparam("dataset_id"))


def totals(db: Session, dataset_id: int) -> dict[str, int]:
    return dict(zip(COUNTER_NAMES, _TOTALS.first(db, dataset_id=dataset_id), strict=True))


def totals_by_team(db: Session, dataset_id: int, teams: Collection[int]) -> list[Any]:
    """Of those teams' items: `team`, `offered`, `wanting` and `preparing`."""
    rows = _BY_TEAM.run(db, dataset_id=dataset_id) if teams else []
    return [row for row in rows if row.team in teams]


def teams_with_work(db: Session, dataset_id: int) -> set[int]:
    """Those that have an item which lacks an outline or a vote."""
    return {row.team for row in _BY_TEAM.run(db, dataset_id=dataset_id) if row.wanting}


def changes(db: Session, dataset_id: int) -> Sequence[CounterChange]:
    """Oldest first. Those of one short span may have become one, at the time of the last."""
    return db.scalars(
        select(CounterChange).filter_by(dataset_id=dataset_id).order_by(CounterChange.created_at)
    ).all()


def compact(database: Database) -> None:
    """Keeps each dataset's rows few, and their sums as they are."""
    keys = CounterChange.dataset_id, CounterChange.team
    with database.read() as db:
        crowded = db.execute(select(*keys).group_by(*keys).having(func.count() > _MOST_ROWS)).all()
    columns = CounterChange.created_at, *(getattr(CounterChange, name) for name in COUNTER_NAMES)
    for own in (row._asdict() for row in crowded):
        with database.write() as db:
            taken = delete(CounterChange).filter_by(**own).returning(*columns)
            rows = _compacted(sorted(execute_core(db, taken), key=itemgetter(0)))
            _INSERT.run_each(db, [own | row for row in rows])


def _compacted(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[dict[str, Any]]:
    start = next((row.created_at for row in rows if row.votes_cast), now())
    # A power of two, so that spans which were folded before lie within the new ones.
    width = 2 ** math.ceil(math.log2(max((now() - start).total_seconds() / _KEPT_SPANS, 1)))
    folded = []
    for _, span in groupby(rows, lambda row: row[0] >= start and row[0].timestamp() // width):
        times, *amounts = zip(*span, strict=True)
        folded.append(
            {"created_at": times[-1], **dict(zip(COUNTER_NAMES, map(sum, amounts), strict=True))}
        )
    return folded


_TOTALS = Prepared(select_sums(*COUNTER_NAMES))
_BY_TEAM = Prepared(
    select_sums("offered", "wanting", "preparing")
    .add_columns(CounterChange.team)
    .group_by(CounterChange.team)
)
