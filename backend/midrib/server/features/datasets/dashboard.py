"""A dataset at a glance. Its counts and its timeline are sums of the same tallies."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.core.items import counters
from midrib.server.core.items.histograms import WIDTHS, count_bins
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TargetRow
from midrib.server.core.members.workload import is_stuck
from midrib.server.features.datasets.schemas import Dashboard, Histogram, Moment, WorkerView
from midrib.server.jobs.presence import live_workers
from midrib.server.store.database import now
from midrib.server.store.tables import (
    CounterChange,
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
    return Dashboard.model_validate(
        {
            **totals,
            "states": {state: totals[state] for state in get_args(ItemState) if state != "aside"},
            "stuck": stuck,
            "gold_as_opened": _count_gold_as_opened(db, dataset_id) if totals["gold"] else 0,
            "seconds_remaining": _time_for(to_come, voting) if voting else None,
            "timeline": _timeline(changes, voting[0].created_at) if voting else [],
            **{
                name: Histogram(width=WIDTHS[name], counts=own)
                for name, own in count_bins(db, dataset_id).items()
            },
            "workers": [WorkerView.model_validate(worker) for worker in live_workers(db)],
        }
    )


def _count_gold_as_opened(db: Session, dataset_id: int) -> int:
    """Such an item tests nothing: whoever changes nothing agrees with it in full."""
    targets = (
        select(Item.id, Review, Target.position)
        .add_columns(*(getattr(Target, name) for name in TargetRow._fields))
        .join_from(
            Item,
            ManagerOverrides,
            (ManagerOverrides.item_id == Item.id) & (ManagerOverrides.revision == Item.revision),
        )
        .join(Review, Review.id == ManagerOverrides.review_id)
        .join(Target, (Target.item_id == Item.id) & (Target.revision == Item.revision))
        .where(Item.dataset_id == dataset_id, Item.is_gold)
    )
    gold, telling = set(), set()
    for item_id, review, position, *columns in db.execute(targets).all():
        gold.add(item_id)
        if review.choices[position] != suggested_choice(db, TargetRow(*columns), persist=False):
            telling.add(item_id)
    return len(gold - telling)


def _time_for(votes: int, voting: Sequence[CounterChange]) -> float | None:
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
