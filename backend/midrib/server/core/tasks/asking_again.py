"""Brings an answered task back when a target on which it abstained comes to want a vote.

The task stays answered, so its other votes go on counting, and the new answer is a correction.
"""

from collections.abc import Collection, Iterator
from datetime import timedelta

from sqlalchemy import update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items import lifecycle
from midrib.server.core.items.status import IS_CURRENT_TASK, LACKS_VOTES
from midrib.server.core.tasks.leases import lock_or_retry
from midrib.server.core.tasks.lookup import task_of
from midrib.server.core.tasks.task_row import MEMBERS_TASKS, TaskRow
from midrib.server.store.database import execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, Task

_ASKED_AGAIN = Prepared(
    MEMBERS_TASKS.add_columns(Task.id, Task.item_id, Item.team)
    .join(Item, IS_CURRENT_TASK)
    .where(Task.is_asked_again, LACKS_VOTES)
    .order_by(Task.holds_slot.desc(), Task.id)
)


def lease_again(
    db: Session, membership: Membership, lease: timedelta, without: Collection[int]
) -> Iterator[TaskRow]:
    """Leases each of the person's tasks that are asked again, as the caller takes it."""
    ids = {"dataset_id": membership.dataset_id, "user_id": membership.user_id}
    for task_id, item_id, team in _ASKED_AGAIN.run(db, **ids):
        if task_id in without or not membership.is_in_team(team):
            continue
        lock_or_retry(db, {item_id})
        lifecycle.refresh_status(db, [item_id])
        still_asked = update(Task).filter_by(id=task_id, is_asked_again=True)
        leased = still_asked.values(holds_slot=True, leased_until=now() + lease)
        if execute_core(db, leased.returning(Task.id)).first():
            lifecycle.refresh_status(db, [item_id])
            yield task_of(db, membership, task_id)
