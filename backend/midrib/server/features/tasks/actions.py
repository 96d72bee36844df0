"""The transactions of a volunteer's busiest requests."""

from collections.abc import Collection
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import Seat, take_seat
from midrib.server.core.errors import ConflictError
from midrib.server.core.members.qualifying import awaits_score
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.answers import Receipt
from midrib.server.core.tasks.leases import free_lapsed_places
from midrib.server.core.tasks.ownership import own_task, task_of
from midrib.server.core.tasks.workload import count_workload, record_outcome
from midrib.server.features.tasks.schemas import AdvancingAnswer, NextQuery
from midrib.server.features.tasks.views import Rendering, gather_task
from midrib.server.settings import Settings
from midrib.server.site import Site

# A task that is only held ahead must not keep its place from others for long.
_AHEAD_LEASE = timedelta(seconds=30)


class Advance(NamedTuple):
    receipt: Receipt
    lost: ConflictError | None = None
    next: Rendering | None = None
    workload: Workload | None = None


def lease_next(
    db: Session, settings: Settings, seat: Seat, after: int | None, without: Collection[int] = ()
) -> Rendering | None:
    if after is None:
        task = queue.next_task(db, seat, settings.lease, without)
    else:
        task = queue.next_task(db, seat, min(_AHEAD_LEASE, settings.lease), [after, *without])
    return gather_task(db, seat, task, is_lease=True) if task else None


def next_or_wait(
    db: Session, settings: Settings, seat: Seat, query: NextQuery
) -> Rendering | Literal["wait"] | None:
    if query.outlined is not None and task_of(db, seat, query.outlined).item_state == "preparing":
        return "wait"
    seat = record_outcome(db, seat)
    if task := lease_next(db, settings, seat, query.after, query.without):
        return task
    return "wait" if awaits_score(db, seat) else None


def advance(
    db: Session, site: Site, user: Identity, task_id: int, body: AdvancingAnswer
) -> Advance:
    seat, task = own_task(db, user, task_id, locks=True)
    receipt = answers.submit(db, site.storage, seat, task, body)
    if receipt.refusal:
        return Advance(receipt)
    if seat.member_id is None:
        seat = take_seat(db, user, seat.dataset_id)
    lost = None
    if body.taken_up is not None:
        lost = answers.take_up(db, seat, body.taken_up, site.settings.lease)
    following = lease_next(db, site.settings, seat, body.taken_up)
    return Advance(receipt, lost, following, count_workload(db, seat))


def fresh_workload(db: Session, seat: Seat) -> Workload:
    """Someone who waits for a place learns by this that a lease has ended."""
    free_lapsed_places(db)
    return count_workload(db, seat)
