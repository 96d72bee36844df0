"""A dataset at a glance. Its counts and its timeline are sums of the same tallies."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from midrib.server.features.datasets.schemas import Dashboard, Histogram, Moment, WorkerView
from midrib.server.jobs.presence import live_workers
from midrib.server.store.database import now
from midrib.server.store.tables import Item, ItemState, Tally
from midrib.server.work import tallies
from midrib.server.work.histograms import WIDTHS, count_bins
from midrib.server.work.workload import is_stuck

_STEPS = 24
_PACE_WINDOW = timedelta(days=7)
_VOTES_FOR_A_PACE = 5


def view_dashboard(db: Session, dataset_id: int) -> Dashboard:
    changes = tallies.changes(db, dataset_id)
    totals = {name: sum(getattr(change, name) for change in changes) for name in tallies.NAMES}
    voting = [change for change in changes if change.votes_cast]
    stuck = select(func.count()).where(Item.dataset_id == dataset_id, is_stuck(db, dataset_id))
    return Dashboard.model_validate(
        {
            **totals,
            "states": {state: totals[state] for state in get_args(ItemState)},
            "stuck": db.scalar(stuck),
            "seconds_remaining": _time_for(totals["votes_missing"], voting) if voting else None,
            "timeline": _timeline(changes, voting[0].created_at) if voting else [],
            **{
                name: Histogram(width=WIDTHS[name], counts=own)
                for name, own in count_bins(db, dataset_id).items()
            },
            "workers": [WorkerView.model_validate(worker) for worker in live_workers(db)],
        }
    )


def _time_for(votes: int, voting: Sequence[Tally]) -> float | None:
    end = now()
    start = max(voting[0].created_at, end - _PACE_WINDOW)
    recent = sum(change.votes_cast for change in voting if change.created_at >= start)
    return votes * (end - start).total_seconds() / recent if recent >= _VOTES_FOR_A_PACE else None


def _timeline(changes: Sequence[Tally], start: datetime) -> list[Moment]:
    end = max(
        change.created_at for change in changes if change.votes or change.final or change.votes_cast
    )
    edges = [start + (end - start) * step / _STEPS for step in range(_STEPS + 1)]
    spans: list[list[Tally]] = [[] for _ in edges]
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
