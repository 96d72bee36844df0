"""Does for many of a person's tasks at once what `answers` does for one. The member is locked."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import (
    ActionError,
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
)
from midrib.server.core.tasks import answers, leases
from midrib.server.core.tasks.answer_schemas import VersionedAnswer
from midrib.server.core.tasks.answers import Accepted, Receipt
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.lookup import allowed_task, task_of, tasks_of
from midrib.server.store.storage import Storage

# These concern one task. Any other error ends the whole request.
_REFUSALS = (ConflictError, ForbiddenError, InvalidError, NotFoundError)


def submit(
    db: Session,
    storage: Storage,
    membership: Membership,
    bodies: Sequence[tuple[int, VersionedAnswer]],
) -> list[Receipt]:
    """Submits each answer to the task with that id, as if they had come one after another."""
    task_ids = {task_id for task_id, _ in bodies}
    leases.lock_items_of(db, membership, task_ids)
    tasks = tasks_of(db, membership, task_ids, locks=True)
    receipts: list[Receipt] = []
    accepted: list[Accepted] = []
    items_met: set[int] = set()
    for task_id, body in bodies:
        if task_id in tasks and tasks[task_id].item_id in items_met:
            _settle(db, storage, accepted)  # so that this answer meets what the earlier one left
            accepted = []
            tasks |= tasks_of(db, membership, [task_id])
        try:
            task = allowed_task(membership, tasks, task_id)
            items_met.add(task.item_id)
            judged = answers.judge(db, membership, task, body, "grid")
        except _REFUSALS as error:
            judged = Receipt(0, error)
        if isinstance(judged, Accepted):
            accepted.append(judged)
            judged = Receipt(judged.version)
        receipts.append(judged)
    _settle(db, storage, accepted)
    return receipts


def renew_leases(
    db: Session, membership: Membership, task_ids: Sequence[int], lease: timedelta
) -> list[ActionError | None]:
    """For each task, the reason why an answer could no longer count, if there is one."""

    def renew(task_id: int) -> ActionError | None:
        try:
            return answers.renew_lease(db, membership, task_of(db, membership, task_id), lease)
        except _REFUSALS as error:
            return error

    leases.lock_items_of(db, membership, task_ids)
    extended = set() if membership.is_excluded else leases.extend(db, membership, task_ids, lease)
    return [None if task_id in extended else renew(task_id) for task_id in task_ids]


def _settle(db: Session, storage: Storage, accepted: Sequence[Accepted]) -> None:
    answers.store(db, accepted)
    prune.count_votes(db, [(each.task, each.answer) for each in accepted if each.is_vote])
    for each in accepted:
        if not each.is_vote:
            answers.take_effect(db, storage, each)
