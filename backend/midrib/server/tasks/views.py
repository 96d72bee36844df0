"""A task as its holder sees it, which includes nothing of anyone else's."""

from collections.abc import Callable

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from midrib.formats.stored_axis import StoredAxis
from midrib.server.datasets.tables import Dataset
from midrib.server.decisions.actions import latest_decisions
from midrib.server.items.tables import Item, Target
from midrib.server.outlines.actions import gather_outlining
from midrib.server.standards.actions import fix_openings
from midrib.server.storage import Storage
from midrib.server.tasks.answers import standing_answer
from midrib.server.tasks.schemas import Answer, TaskItem, TaskTarget, TaskView, Tip
from midrib.server.tasks.tables import Task

_ITEM_AND_TARGETS = (
    select(Item, Target)
    .outerjoin(Target, (Target.item_id == Item.id) & (Target.revision == bindparam("revision")))
    .where(Item.id == bindparam("id"))
    .order_by(Target.position)
)


def gather_task(
    db: Session, task: Task, dataset: Dataset, *, is_lease: bool = False
) -> Callable[[Storage], TaskView]:
    """Query now, and leave reading the axes until the transaction has ended."""
    rows = db.execute(_ITEM_AND_TARGETS, {"id": task.item_id, "revision": task.revision}).all()
    item, targets = rows[0][0], [target for _, target in rows if target]
    outlining = gather_outlining(db, task, item, dataset) if task.kind == "outline" else None
    decided = latest_decisions(db, targets) if task.kind == "review" else {}
    if is_lease:
        fix_openings(db, dataset, targets)
    openings = {target.id: target.opening for target in targets}
    openings |= {target: decision.tips for target, decision in decided.items()}
    saved = task.draft
    if saved is None and task.state == "submitted":
        saved = standing_answer(db, task)
    return lambda storage: TaskView(
        id=task.id,
        kind=task.shown_kind,
        item=view_item(item, dataset),
        outlining=outlining(storage) if outlining else None,
        state=task.state,
        targets=[_view_target(storage, t, dataset, openings[t.id]) for t in targets],
        leased_until=task.leased_until,
        version=task.version,
        saved=Answer.model_validate(saved) if saved else None,
    )


def view_item(item: Item, dataset: Dataset) -> TaskItem:
    is_photograph = dataset.shows_photographs
    return TaskItem(
        name=item.name, is_photograph=is_photograph, width=item.width, height=item.height
    )


def _view_target(
    storage: Storage, target: Target, dataset: Dataset, opening: list[int] | None
) -> TaskTarget:
    axis = StoredAxis.model_validate_json(storage.read(target.axis))
    return TaskTarget(
        id=target.id,
        label=target.label,
        tips=[Tip(id=tip, point=point) for tip, point in enumerate(axis.tip_points())],
        suggested=axis.suggest(dataset.extra_tips) if opening is None else opening,
        axis=axis,
    )
