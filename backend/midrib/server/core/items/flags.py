"""Reads the flags on items and on their targets."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.items.status import HAS_FLAG, IS_BY_MEMBER, IS_CURRENT_TASK, IS_FLAG
from midrib.server.store.tables import Item, Member, Task, User


class OpenFlag(NamedTuple):
    username: str
    reason: str
    target_id: int | None = None  # None if it is for the whole item
    point: tuple[int, int] | None = None


def open_flags(db: Session, item_ids: Collection[int]) -> dict[int, list[OpenFlag]]:
    """Those that no manager has seen to, by the item's id. Any other id gives an empty list."""
    found = (
        select(Item.id, User.username, Task.flag_reason, Task.target_flags)
        .join_from(Item, Task, IS_CURRENT_TASK)
        .join(User, User.id == Task.user_id)
        .outerjoin(Member, IS_BY_MEMBER)
        .where(Item.id.in_(item_ids), IS_FLAG)
    )
    flags = defaultdict(list)
    for item_id, username, item_reason, target_flags in db.execute(found.order_by(Task.id)):
        if not target_flags:
            flags[item_id].append(OpenFlag(username, item_reason or ""))
        for flag in target_flags or ():
            point = (flag["point"][0], flag["point"][1]) if flag["point"] else None
            flags[item_id].append(OpenFlag(username, flag["reason"], flag["target_id"], point))
    return flags


def flag_reasons(db: Session, item_id: int, revision: int) -> list[str]:
    """The reasons of all the flags on that revision, whether they are open or not."""
    found = select(Task.flag_reason, Task.target_flags).where(
        Task.item_id == item_id, Task.revision == revision, HAS_FLAG
    )
    reasons = []
    for item_reason, target_flags in db.execute(found.order_by(Task.id)):
        reasons += [item_reason] if item_reason else [flag["reason"] for flag in target_flags or ()]
    return reasons
