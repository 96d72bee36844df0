"""Finds the first item that a person could take, among those with a free place."""

from functools import cache
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, func, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.counters import totals_by_team
from midrib.server.core.items.status import had_by
from midrib.server.store.database import execute_core, for_update, inline_integer
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, Member, OfferedKind, Task

_FRONT = 200  # items on offer that are searched before those past a person's bookmark
_LAST = 2**31 - 1
# By id alone, PostgreSQL would walk the primary key, past every finished item.
_ORDERS = {"id": (Item.id, Item.lot), "lot": (Item.lot, Item.id)}

_Stretch = Literal["front", "past bookmark", "before bookmark"]


class ItemSearch(NamedTuple):
    offer: OfferedKind
    skips_own_outlines: bool = False


class QueuePartition(NamedTuple):
    """The items that are searched together."""

    team: int
    is_first: bool


class OfferedItem(NamedTuple):
    item_id: int
    revision: int
    turn: int


def partitions_of(db: Session, membership: Membership) -> list[QueuePartition]:
    """What has been put first, and within that and the rest, what was given to the person."""
    teams = [
        row.team
        for row in totals_by_team(db, membership.dataset_id, membership.all_teams)
        if row.offered
    ]
    firsts = (True, False) if membership.puts_some_first else (False,)
    return [QueuePartition(team, is_first) for is_first in firsts for team in (*sorted(teams), 0)]


def first_offered(
    db: Session, membership: Membership, pile: QueuePartition, search: ItemSearch, *, locks: bool
) -> OfferedItem | None:
    """If it locks the item, it passes over those that are locked already."""
    # Among items in order, a gold one would stand out by its name.
    order = "lot" if membership.gold_share else "id"
    facts = {
        "dataset_id": membership.dataset_id,
        "user_id": membership.user_id,
        "bookmark": membership.bookmark,
    }
    facts |= pile._asdict()

    def first(stretch: _Stretch) -> OfferedItem | None:
        row = _first(search, order, stretch, locks).first(db, **facts, front=_FRONT)
        return OfferedItem(*row) if row else None

    if found := first("front"):
        return found
    if not execute_core(db, _end_of_front(search, order), **facts, front=_FRONT).first():
        return None
    # Someone who is far ahead of the others would otherwise pass all their own votes each time.
    if (found := first("past bookmark") or first("before bookmark")) and locks:
        _BOOKMARK.run(db, member_id=membership.member_id, bookmark=found.turn)
    return found


_BOOKMARK = Prepared(update(Member).where(Member.id == bindparam("member_id")))


@cache
def _first(search: ItemSearch, order: str, stretch: _Stretch, locks: bool) -> Prepared:
    turn: InstrumentedAttribute[int] = getattr(Item, order)
    user_id = bindparam("user_id", type_=Task.user_id.type)
    within = {
        "front": turn <= func.coalesce(_end_of_front(search, order).scalar_subquery(), _LAST),
        "past bookmark": turn > bindparam("bookmark"),
        "before bookmark": turn <= bindparam("bookmark"),
    }[stretch]
    wanted = select(Item.id, Item.revision, turn).where(_is_offered(search), within)
    wanted = wanted.where(_has_none(had_by(user_id)))
    if search.skips_own_outlines:
        own = (Task.item_id == Item.id) & (Task.user_id == user_id) & (Task.kind == "outline")
        wanted = wanted.where(_has_none(own))
    first = wanted.order_by(*_ORDERS[order]).limit(inline_integer(1))
    return Prepared(for_update(first, skip_locked=True) if locks else first)


@cache
def _end_of_front(search: ItemSearch, order: str) -> Select[int]:
    turn: InstrumentedAttribute[int] = getattr(Item, order)
    offered = select(turn).where(_is_offered(search)).order_by(*_ORDERS[order])
    return offered.offset(bindparam("front")).limit(inline_integer(1)).correlate(None)


def _has_none(tasks: ColumnElement[bool]) -> ColumnElement[bool]:
    """For NOT EXISTS, PostgreSQL may first gather all the tasks that the person has had."""
    return select(func.count()).where(tasks).correlate(Item).scalar_subquery() == 0


def _is_offered(search: ItemSearch) -> ColumnElement[bool]:
    is_in_pile = (Item.team == bindparam("team")) & (Item.is_first == bindparam("is_first"))
    return (Item.dataset_id == bindparam("dataset_id")) & (Item.offer == search.offer) & is_in_pile
