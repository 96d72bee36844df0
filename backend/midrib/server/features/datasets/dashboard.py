"""Builds a dataset's dashboard. Its counts and its timeline are sums of the same counters."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import counters
from midrib.server.core.items.histograms import WIDTHS, count_bins
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.items.status import IS_CURRENT_OVERRIDES
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TARGET_ROWS
from midrib.server.core.items.voting.expected_votes import votes_not_yet_asked
from midrib.server.core.members.workload import is_stuck
from midrib.server.core.tasks.check_record import count_newly_moved
from midrib.server.features.datasets.schemas import Dashboard, Histogram, Moment, WorkerView
from midrib.server.jobs.presence import live_workers
from midrib.server.store.database import now
from midrib.server.store.tables import (
    CounterChange,
    Dataset,
    Item,
    ItemState,
    ManagerOverrides,
    Review,
    Target,
)

_STEPS = 24
_PACE_WINDOW = timedelta(days=7)
_VOTES_FOR_A_PACE = 5


def view_dashboard(db: Session, dataset_id: int) -> Dashboard:
    changes = counters.changes(db, dataset_id)
    totals = {
        name: sum(getattr(change, name) for change in changes) for name in counters.COUNTER_NAMES
    }
    voting = [change for change in changes if change.votes_cast]
    counts = select(func.count(), func.sum(Item.votes_wanted - Item.votes))
    stuck, votes_stuck = db.execute(
        counts.where(Item.dataset_id == dataset_id, is_stuck(db, dataset_id))
    ).one()
    to_come = max(totals["votes_missing"] - (votes_stuck or 0), 0)
    to_come += votes_not_yet_asked(db, db.get_one(Dataset, dataset_id))
    return Dashboard.model_validate(
        {
            **totals,
            "states": {state: totals[state] for state in get_args(ItemState) if state != "aside"},
            "stuck": stuck,
            "newly_moved": count_newly_moved(db, dataset_id),
            "gold_as_opened": _count_unedited_gold(db, dataset_id) if totals["gold"] else 0,
            "seconds_remaining": _seconds_to_cast(to_come, voting) if voting else None,
            "timeline": _timeline(changes, voting[0].created_at) if voting else [],
            **{
                name: Histogram(width=WIDTHS[name], counts=bins)
                for name, bins in count_bins(db, dataset_id).items()
            },
            "workers": [WorkerView.model_validate(worker) for worker in live_workers(db)],
        }
    )


def _count_unedited_gold(db: Session, dataset_id: int) -> int:
    """Gold that equals its suggestion tests nothing: whoever changes nothing agrees with it."""
    targets = (
        select(Item.id, Review, Target.position, *TARGET_ROWS.columns)
        .join_from(Item, ManagerOverrides, IS_CURRENT_OVERRIDES)
        .join(Review, Review.id == ManagerOverrides.review_id)
        .join(Target, IS_CURRENT_TARGET)
        .where(Item.dataset_id == dataset_id, Item.is_gold)
    )
    gold, edited = set(), set()
    for row in db.execute(targets).all():
        gold.add(row.id)
        suggestion = suggested_choice(db, TARGET_ROWS.read(row), persist=False)
        if row.Review.choices[row.position] != suggestion:
            edited.add(row.id)
    return len(gold - edited)


def _seconds_to_cast(votes: int, voting: Sequence[CounterChange]) -> float | None:
    end = now()
    start = max(voting[0].created_at, end - _PACE_WINDOW)
    recent = sum(change.votes_cast for change in voting if change.created_at >= start)
    return votes * (end - start).total_seconds() / recent if recent >= _VOTES_FOR_A_PACE else None


def _timeline(changes: Sequence[CounterChange], start: datetime) -> list[Moment]:
    end = max(
        change.created_at for change in changes if change.votes or change.final or change.votes_cast
    )
    edges = [start + (end - start) * step / _STEPS for step in range(_STEPS + 1)]
    spans: list[list[CounterChange]] = [[] for _ in edges]
    for change in changes:
        spans[min(bisect_right(edges, change.created_at), _STEPS)].append(change)
    moments, votes, final = [], 0, 0
    for at, span in zip(edges, spans, strict=True):
        votes += sum(change.votes for change in span)
        final += sum(change.final for change in span)
        votes_cast = sum(change.votes_cast for change in span)
        edits = sum(change.edits for change in span) / votes_cast if votes_cast else None
        moments.append(Moment(at=at, votes=votes, final=final, edits=edits))
    return moments
