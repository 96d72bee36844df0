"""Enforces the limits of a participant's sign-in that is only for one dataset.

A sign-in link from a manager is limited, since the account may be in other managers' datasets too.
So is a follow-up that was started with a participant's ID alone. That one also cannot see anything
that was answered before it began.
"""

from fastapi import Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity, answered_before
from midrib.server.core.errors import ForbiddenError, UnauthorizedError
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.tables import Dataset, Member, Pick, StudySession, Task

# Each of these routes applies the limit itself.
_OPEN_ROUTES = (
    "read_account",
    "sign_out",
    "list_datasets",
    "list_closed_datasets",
    "join_as_caller",
)


def check_limits(db: Session, user: Identity, request: Request | None) -> None:
    membership = select(Member.role).filter_by(dataset_id=user.only_dataset, user_id=user.id)
    if db.scalar(membership) != "annotator":
        raise UnauthorizedError("That sign-in was for a participant, and has ended.")
    if request is None or (route := request.scope["endpoint"].__name__) in _OPEN_ROUTES:
        return
    ids = {name: int(text) for name, text in request.path_params.items() if _is_number(text)}
    if "task_id" in ids:
        task = select(Task.id).filter_by(id=ids["task_id"], dataset_id=user.only_dataset)
        is_allowed = db.scalar(task.where(~answered_before(user.only_since))) is not None
    else:
        is_allowed = ids.get("dataset_id") == user.only_dataset
    if is_allowed and user.only_since and route == "save_pick":
        is_allowed = "target_id" in ids and ids["target_id"] not in targets_picked_earlier(db, user)
    if not is_allowed:
        raise ForbiddenError(
            "This browser is signed in only for your present work in one dataset. For anything "
            "else, use the browser that you first started in, or ask the researcher.",
            "limited",
        )


def without_earlier_answers(db: Session, user: Identity, tasks: list[TaskRow]) -> list[TaskRow]:
    if user.only_since is None:
        return tasks
    listed = select(Task.id).where(Task.id.in_([task.id for task in tasks]))
    earlier = set(db.scalars(listed.where(answered_before(user.only_since))))
    return [task for task in tasks if task.id not in earlier]


def targets_picked_earlier(db: Session, user: Identity) -> set[int]:
    """The targets that were picked in the study's current round before this sign-in began."""
    if user.only_since is None:
        return set()
    picked = select(Pick.target_id).join(StudySession).join(Member).join(Dataset)
    picked = picked.where(Dataset.id == user.only_dataset, Member.user_id == user.id)
    picked = picked.where(
        StudySession.round == Dataset.study_round, Pick.created_at < user.only_since
    )
    return set(db.scalars(picked))


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()
