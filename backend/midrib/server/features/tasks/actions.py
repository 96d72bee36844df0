"""The transactions of a volunteer's busiest requests."""

from collections.abc import Collection
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import Membership, lock_working_membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.members.workload import count_workload, record_outcome
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.answers import Receipt
from midrib.server.core.tasks.leases import free_expired_slots
from midrib.server.core.tasks.qualifying import awaits_score
from midrib.server.core.tasks.task_row import callers_task, task_of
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
    db: Session,
    settings: Settings,
    membership: Membership,
    after: int | None,
    without: Collection[int] = (),
) -> Rendering | None:
    if after is None:
        task = queue.next_task(db, membership, settings.lease, without)
    else:
        task = queue.next_task(db, membership, min(_AHEAD_LEASE, settings.lease), [after, *without])
    return gather_task(db, membership, task, is_lease=True) if task else None


def next_or_wait(
    db: Session, settings: Settings, membership: Membership, query: NextQuery
) -> Rendering | Literal["wait"] | None:
    if (
        query.outlined is not None
        and task_of(db, membership, query.outlined).item_state == "preparing"
    ):
        return "wait"
    membership = record_outcome(db, membership)
    if task := lease_next(db, settings, membership, query.after, query.without):
        return task
    return "wait" if awaits_score(db, membership) else None


def advance(
    db: Session, site: Site, user: Identity, task_id: int, body: AdvancingAnswer
) -> Advance:
    membership, task = callers_task(db, user, task_id, locks=True)
    receipt = answers.submit(db, site.storage, membership, task, body)
    if receipt.refusal:
        return Advance(receipt)
    if membership.member_id is None:
        membership = lock_working_membership(db, user, membership.dataset_id)
    lost = None
    if body.taken_up is not None:
        lost = answers.take_up(db, membership, body.taken_up, site.settings.lease)
    following = lease_next(db, site.settings, membership, body.taken_up)
    return Advance(receipt, lost, following, count_workload(db, membership))


def fresh_workload(db: Session, membership: Membership) -> Workload:
    """Someone who waits for a place learns by this that a lease has ended."""
    free_expired_slots(db)
    return count_workload(db, membership)
