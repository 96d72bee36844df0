"""Stores the finished region of an outline task."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.items.model_jobs import check_after_change
from midrib.server.core.items.outlines import check_outlines, store_outlines
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.features.dataset_model.schemas import RegionBody
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, FinishedRegion


def hand_in(db: Session, storage: Storage, user: Identity, task_id: int, body: RegionBody) -> None:
    """It takes the place of the task's earlier region."""
    membership, task = callers_task(db, user, task_id, locks=True)
    if task.kind != OUTLINE:
        raise ConflictError("That is not an outline task.")
    if membership.is_excluded:
        raise ConflictError("A manager has taken you off this dataset's work.", "excluded")
    if task.state != "open" or not task.is_current or task.item_state != "outlining":
        raise ConflictError("This picture no longer awaits your outline.", "changed")
    for left, top, right, bottom in body.boxes:
        if not (left < right <= task.width and top < bottom <= task.height):
            raise InvalidError(
                "A box is [left, top, right, bottom], is not empty, and lies within "
                f"[0, 0, {task.width}, {task.height}]."
            )
    check_outlines(task.width, task.height, body.outlines, is_final=False)
    db.execute(delete(FinishedRegion).filter_by(task_id=task.id))
    digest = store_outlines(storage, body.outlines)
    db.add(FinishedRegion(task_id=task.id, item_id=task.item_id, boxes=body.boxes, outlines=digest))
    check_after_change(db, [task.item_id])


def take_back(db: Session, user: Identity, task_id: int) -> None:
    _, task = callers_task(db, user, task_id, locks=True)
    db.execute(delete(FinishedRegion).filter_by(task_id=task.id))
    check_after_change(db, [task.item_id])
