"""Finds the first item that a person could take."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from sqlalchemy import Select, bindparam, exists, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from midrib.server.database import locking
from midrib.server.datasets.tables import Dataset
from midrib.server.items.tables import Item
from midrib.server.members.tables import Member
from midrib.server.tasks.places import has_task, leaves_room
from midrib.server.tasks.tables import Task

_FRONT = 200  # open items that are searched before those past a person's bookmark
_LAST = 2**31 - 1

_Stretch = Literal["front", "past bookmark", "before bookmark"]


@dataclass(frozen=True)
class Wish:
    kind: Literal["prune", "outline"]
    not_own_outline: bool = False

    @property
    def state(self) -> str:
        return "outlining" if self.kind == "outline" else "open"


def first_wanted(
    db: Session, member: Member, dataset: Dataset, wish: Wish, *, locks: bool
) -> Item | None:
    """If it locks the item, it passes over those that are locked already."""
    # Among items in order, a gold one would stand out by its name.
    turn: Literal["lot", "id"] = "lot" if dataset.gold_share else "id"
    facts = {"dataset_id": dataset.id, "votes_needed": dataset.votes_needed}
    facts |= {"user_id": member.user_id, "bookmark": member.bookmark, "front": _FRONT}

    def first(stretch: _Stretch) -> Item | None:
        return db.scalar(_first(wish, turn, stretch, locks), facts)

    if item := first("front"):
        return item
    if db.scalar(_end_of_front(wish, turn), facts) is None:
        return None
    # Someone who is far ahead of the others would otherwise pass all their own votes each time.
    if item := first("past bookmark") or first("before bookmark"):
        member.bookmark = getattr(item, turn)
    return item


@cache
def _first(wish: Wish, turn: str, stretch: _Stretch, locks: bool) -> Select[Item]:
    place: InstrumentedAttribute[int] = getattr(Item, turn)
    user_id = bindparam("user_id", type_=Task.user_id.type)
    within = {
        "front": place <= func.coalesce(_end_of_front(wish, turn).scalar_subquery(), _LAST),
        "past bookmark": place > bindparam("bookmark"),
        "before bookmark": place <= bindparam("bookmark"),
    }[stretch]
    wanted = select(Item).filter_by(dataset_id=bindparam("dataset_id"), state=wish.state)
    wanted = wanted.where(
        within, ~has_task(user_id), leaves_room(user_id, bindparam("votes_needed"))
    )
    if wish.not_own_outline:
        own = Task.item_id == Item.id, Task.user_id == user_id, Task.kind == "outline"
        wanted = wanted.where(~exists().where(*own))
    first = wanted.order_by(place).limit(1)
    return locking(first, skip_locked=True) if locks else first


@cache
def _end_of_front(wish: Wish, turn: str) -> Select[int]:
    place: InstrumentedAttribute[int] = getattr(Item, turn)
    waiting = select(place).filter_by(dataset_id=bindparam("dataset_id"), state=wish.state)
    return waiting.order_by(place).offset(bindparam("front")).limit(1).correlate(None)
