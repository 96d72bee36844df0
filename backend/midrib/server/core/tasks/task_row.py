"""Reads a task together with its item and targets, in one query."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, bindparam, null, select

from midrib.server.core.items.targets import TARGET_ROWS, TargetRow
from midrib.server.store.row_reader import RowReader
from midrib.server.store.tables import (
    PRUNE,
    Guidance,
    Item,
    ItemState,
    SpoiledTarget,
    Target,
    Task,
    TaskState,
)


class TaskRow(NamedTuple):
    id: int
    item_id: int
    revision: int
    user_id: int
    kind: str  # a key of `kinds.KINDS`
    state: TaskState
    leased_until: datetime
    holds_slot: bool
    submission_id: int | None
    ballots: str | None
    target_flags: list[dict[str, Any]] | None
    unasked: list[int] | None  # positions of targets
    draft: dict[str, Any] | None
    version: int
    voted_at: datetime | None
    has_seen_outcome: bool
    spoiled: SpoiledTarget | None
    # Of its item:
    item_revision: int
    item_state: ItemState
    name: str
    width: int
    height: int
    pixel_size: float | None
    pixel_height: float | None
    unit: str
    stated_scale: dict[str, Any] | None
    team: int
    targets: list[TargetRow]  # those of the task's revision, or an attention check's one

    @property
    def is_current(self) -> bool:
        return self.revision == self.item_revision

    @property
    def is_leased_again(self) -> bool:
        """Whether it is answered, and its holder is being asked for a target that they left out."""
        return self.holds_slot and self.state != "open"

    @property
    def is_current_vote(self) -> bool:
        return self.kind == PRUNE and self.state == "submitted" and self.is_current


_TASK_ROWS = RowReader(
    TaskRow,
    Task,
    item_revision=Item.revision,
    item_state=Item.state,
    name=Item.name,
    width=Item.width,
    height=Item.height,
    pixel_size=Item.pixel_size,
    pixel_height=Item.pixel_height,
    unit=Item.unit,
    stated_scale=Item.stated_scale,
    team=Item.team,
    targets=null(),  # `read_task_rows` fills it in
)

# One person's tasks in one dataset. It has the parameters `dataset_id` and `user_id`.
MEMBERS_TASKS = (
    select()
    .select_from(Task)
    .where(Task.dataset_id == bindparam("dataset_id"), Task.user_id == bindparam("user_id"))
)


def with_task_columns(tasks: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Adds the columns that `read_task_rows` needs. The result has a row for each target."""
    is_its_target = (Target.item_id == Task.item_id) & (Target.revision == Task.revision)
    return (
        tasks.add_columns(*_TASK_ROWS.columns, *TARGET_ROWS.columns)
        .join(Item, Item.id == Task.item_id)
        .outerjoin(Target, is_its_target)
        .order_by(Target.position)
    )


def read_task_rows(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[TaskRow]:
    tasks: dict[int, TaskRow] = {}
    for row in rows:
        task, target = _TASK_ROWS.read(row), TARGET_ROWS.read(row)
        task = tasks.setdefault(task.id, task._replace(targets=[]))
        if task.spoiled:
            task.targets.extend(_as_spoiled(target, task.spoiled))
        elif target.id is not None:  # the outer join gives nulls for a task with no targets
            task.targets.append(target)
    return list(tasks.values())


def _as_spoiled(target: TargetRow, spoiled: SpoiledTarget) -> list[TargetRow]:
    """To all other code, the spoiled skeleton is the target's stored suggestion."""
    guidance = Guidance(ghosts=spoiled["ghosts"], needs_editor=False)
    shown = target._replace(suggestion=spoiled["tips"], guidance=guidance)
    return [shown] if target.id == spoiled["id"] else []
