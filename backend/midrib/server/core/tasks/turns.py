"""A person has one turn at each revision of an item. These queries find the items that are new."""

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.core.tasks.kind_spec import KindSpec
from midrib.server.core.tasks.kinds import USES_TURN, Answer
from midrib.server.store.tables import Item, Task


def is_turn_of(user_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    """A condition on a task and its item: the task is that person's turn at the item as it is."""
    return IS_CURRENT_TASK & (Task.user_id == user_id) & USES_TURN


def new_items(
    membership: Membership, kind: KindSpec[Answer], among: ColumnElement[bool]
) -> Select[int, int]:
    """The id and revision of each item on which the person could get a task of that kind."""
    is_theirs = IS_CURRENT_TASK & (Task.user_id == membership.user_id)
    is_in_the_way = USES_TURN if kind.uses_turn else Task.kind == kind.name
    return select(Item.id, Item.revision).where(
        Item.dataset_id == membership.dataset_id,
        among,
        ~Item.is_set_aside,
        ~exists().where(is_theirs, is_in_the_way).correlate(Item),
    )


def count_new_items(
    db: Session, membership: Membership, kind: KindSpec[Answer], among: ColumnElement[bool]
) -> int:
    items = new_items(membership, kind, among).subquery()
    return db.scalar(select(func.count()).select_from(items)) or 0
