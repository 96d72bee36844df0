from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import get_args

from sqlalchemy import ScalarSelect, func, literal, select, union_all
from sqlalchemy.orm import InstrumentedAttribute, Session

from midrib.server.dashboard.schemas import Dashboard, Histogram, Moment, WorkerView
from midrib.server.database import now
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item, ItemState
from midrib.server.jobs.presence import live_workers
from midrib.server.reviews.actions import AWAITS_REVIEW
from midrib.server.tasks.tables import Task
from midrib.server.tasks.workload import is_stuck

_STEPS = 24
_BINS = 20
_BIN_WIDTHS = {"reconstruction_error": 0.005, "simplicity": 0.025, "agreement": 0.05}
_PACE_WINDOW = timedelta(days=7)
_VOTES_FOR_A_PACE = 5

When = InstrumentedAttribute[datetime | None]


def view_dashboard(db: Session, dataset: Dataset) -> Dashboard:
    own = Item.dataset_id == dataset.id
    by_state = db.execute(
        select(
            Item.state,
            func.count().label("total"),
            func.count().filter(Item.is_flagged).label("flagged"),
            func.count().filter(AWAITS_REVIEW).label("to_review"),
            func.count(Item.review_id).label("reviewed"),
            func.count().filter(Item.is_gold).label("gold"),
            func.sum(dataset.votes_needed + Item.extra_votes - Item.votes).label("missing"),
        )
        .where(own)
        .group_by(Item.state)
    ).all()
    waiting = ("preparing", "outlining", "open")
    missing = max(sum(row.missing for row in by_state if row.state in waiting), 0)
    first_vote = db.scalar(select(func.min(Task.voted_at)).filter_by(dataset_id=dataset.id))
    marks = ("flagged", "to_review", "reviewed", "gold")
    return Dashboard.model_validate(
        {
            "states": dict.fromkeys(get_args(ItemState), 0) | {r.state: r.total for r in by_state},
            **{mark: sum(getattr(row, mark) for row in by_state) for mark in marks},
            "stuck": db.scalar(select(func.count()).where(own, is_stuck(db, dataset))),
            "votes_missing": missing,
            "seconds_remaining": first_vote and _time_for(db, dataset, missing, first_vote),
            "timeline": _timeline(db, dataset, first_vote) if first_vote else [],
            **_histograms(db, dataset),
            "workers": [WorkerView.model_validate(worker) for worker in live_workers(db)],
        }
    )


def _time_for(db: Session, dataset: Dataset, votes: int, first_vote: datetime) -> float | None:
    end = now()
    start = max(first_vote, end - _PACE_WINDOW)
    recent = db.scalar(select(_count_between(Task.voted_at, dataset, start, end))) or 0
    return votes * (end - start).total_seconds() / recent if recent >= _VOTES_FOR_A_PACE else None


def _timeline(db: Session, dataset: Dataset, start: datetime) -> list[Moment]:
    """A count for each span reads only an index, and needs no date function of the database."""
    last_vote = select(func.max(Task.voted_at)).filter_by(dataset_id=dataset.id)
    span = (db.scalar(last_vote) or start) - start
    edges = [start + span * step / _STEPS for step in range(_STEPS + 1)]
    # The ends are open, since a decision can come before the first vote or after the last.
    spans = list(pairwise([dataset.created_at, *edges[:-1], now()]))

    votes = union_all(
        *(
            select(literal(step), func.count(), func.avg(Task.edits)).where(
                Task.dataset_id == dataset.id, Task.voted_at >= first, Task.voted_at < last
            )
            for step, (first, last) in enumerate(spans)
        )
    )
    _, counts, edits = zip(*sorted(db.execute(votes)), strict=True)
    finals = db.execute(
        select(*(_count_between(Item.decided_at, dataset, *s) for s in spans))
    ).one()
    rows = zip(edges, accumulate(counts), accumulate(finals), edits, strict=True)
    return [Moment(at=at, votes=votes, final=final, edits=mean) for at, votes, final, mean in rows]


def _count_between(
    when: When, dataset: Dataset, start: datetime, end: datetime
) -> ScalarSelect[int]:
    own = when.class_.dataset_id == dataset.id
    return select(func.count()).where(own, when >= start, when < end).scalar_subquery()


def _histograms(db: Session, dataset: Dataset) -> dict[str, Histogram]:
    """All three in one pass over the items."""
    # The small term keeps a value on a bin's edge, such as 0.15, out of the bin below.
    bins = [
        func.floor(func.coalesce(getattr(Item, name), -1) / width + 1e-9).label(f"{name}_bin")
        for name, width in _BIN_WIDTHS.items()
    ]
    decided = select(func.count(), *bins).where(Item.dataset_id == dataset.id)
    histograms = {name: Histogram(width=w, counts=[0] * _BINS) for name, w in _BIN_WIDTHS.items()}
    for count, *places in db.execute(decided.group_by(*bins)):
        for histogram, place in zip(histograms.values(), places, strict=True):
            if place >= 0:
                histogram.counts[min(int(place), _BINS - 1)] += count
    return histograms
