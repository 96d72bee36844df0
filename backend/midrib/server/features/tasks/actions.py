"""The transactions of a volunteer's busiest requests."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import Membership, lock_working_membership
from midrib.server.core.errors import ActionError, ConflictError
from midrib.server.core.members.workload import count_workload, record_outcome
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.leases import ahead_lease, free_expired_slots
from midrib.server.core.tasks.lookup import callers_task, task_of
from midrib.server.core.tasks.qualifying import awaits_score
from midrib.server.features.tasks.schemas import AdvancingAnswer, NextQuery
from midrib.server.features.tasks.views import PendingView, prepare_view
from midrib.server.settings import Settings
from midrib.server.site import Site


class AdvanceResult(NamedTuple):
    version: int
    lost: ConflictError | None  # why an answer to the task that was taken up could not count
    next: PendingView | None
    workload: Workload


def lease_next(
    db: Session,
    settings: Settings,
    membership: Membership,
    after: int | None,
    without: Collection[int] = (),
) -> PendingView | None:
    if after is None:
        task = queue.next_task(db, membership, settings.lease, without)
    else:
        task = queue.next_task(db, membership, ahead_lease(settings.lease), [after, *without])
    return prepare_view(db, membership, task, is_lease=True) if task else None


class Wait(NamedTuple):
    """The caller is to ask again."""

    for_item: int | None = None  # that they have outlined, and that is being prepared


def next_or_wait(
    db: Session, settings: Settings, membership: Membership, query: NextQuery
) -> PendingView | Wait | None:
    without = query.without
    if query.outlined is not None:
        outlined = task_of(db, membership, query.outlined)
        if outlined.item_state == "preparing":
            return Wait(outlined.item_id)
        held = queue.open_tasks(db, membership)
        if any(task.item_id == outlined.item_id for task in held):  # it goes before older ones
            without = [*without, *(task.id for task in held if task.item_id != outlined.item_id)]
    membership = record_outcome(db, membership)
    if task := lease_next(db, settings, membership, query.after, without):
        return task
    return Wait() if awaits_score(db, membership) else None


def advance(
    db: Session, site: Site, user: Identity, task_id: int, body: AdvancingAnswer
) -> AdvanceResult | ActionError:
    """An error is returned and not raised, so that the answer which it refuses is still kept."""
    membership, task = callers_task(db, user, task_id, locks=True)
    receipt = answers.submit(db, site.storage, membership, task, body)
    if receipt.error:
        return receipt.error
    if membership.member_id is None:
        membership = lock_working_membership(db, user, membership.dataset_id)
    lost = None
    if body.taken_up is not None:
        lost = answers.take_up(db, membership, body.taken_up, site.settings.lease)
    following = lease_next(db, site.settings, membership, body.taken_up)
    return AdvanceResult(receipt.version, lost, following, count_workload(db, membership))


def fresh_workload(db: Session, membership: Membership) -> Workload:
    """It frees expired slots first, so that someone who is waiting for one learns of it."""
    free_expired_slots(db)
    return count_workload(db, membership)
