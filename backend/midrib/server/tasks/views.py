"""A task as its holder sees it, which includes nothing of anyone else's."""

from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.formats.stored_axis import StoredAxis
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import targets_of
from midrib.server.items.tables import Item, Target
from midrib.server.storage import Storage
from midrib.server.tasks.schemas import Answer, TaskItem, TaskTarget, TaskView, Tip
from midrib.server.tasks.tables import Submission, Task


def gather_task(db: Session, task: Task, dataset: Dataset) -> Callable[[Storage], TaskView]:
    """Query now, and leave reading the axes until the transaction has ended."""
    targets = targets_of(db, task.item_id, task.revision)
    name = db.get_one(Item, task.item_id).name
    item = TaskItem(name=name, is_photograph=dataset.shows_photographs)
    saved = task.draft
    if saved is None and task.state == "submitted":
        saved = db.scalar(select(Submission.answer).filter_by(task_id=task.id, counts=True))
    return lambda storage: TaskView(
        id=task.id,
        item=item,
        state=task.state,
        targets=[_view_target(storage, target, dataset) for target in targets],
        leased_until=task.leased_until,
        version=task.version,
        saved=Answer.model_validate(saved) if saved else None,
    )


def _view_target(storage: Storage, target: Target, dataset: Dataset) -> TaskTarget:
    axis = StoredAxis.model_validate_json(storage.read(target.axis))
    return TaskTarget(
        id=target.id,
        label=target.label,
        tips=[Tip(id=tip, point=point) for tip, point in enumerate(axis.tip_points())],
        suggested=axis.suggest(dataset.extra_tips),
        axis=axis,
    )
