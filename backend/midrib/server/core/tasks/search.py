"""Finds the first item that has a free slot and is new to a person.

The search begins with the front of the queue, so that items are finished in order. Someone who has
had all of those goes on from their bookmark, which saves passing all their own votes each time.
"""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, func, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.counters import totals_by_team
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.core.tasks.kinds import USES_TURN
from midrib.server.core.tasks.turns import is_turn_of
from midrib.server.store.database import for_update, inline_integer
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import OUTLINE, Item, Member, OfferedKind, Task

_FRONT = 200  # the number of offered items that make up the front of the queue
_LAST_POSITION = 2**31 - 1

_Order = Literal["by id", "shuffled", "within label", "least sure"]
_Range = Literal["front", "past bookmark", "before bookmark"]

# The first column is an item's position in the queue. The second is there to match an index:
# ordering by the id alone would make PostgreSQL walk the primary key, past every finished item.
_ORDERS = {
    "by id": (Item.id, Item.shuffle_key),
    "shuffled": (Item.shuffle_key, Item.id),
    "within label": (Item.id, Item.upload_id),
    "least sure": (Item.sureness, Item.id),
}
_MOVE_BOOKMARK = Prepared(update(Member).where(Member.id == bindparam("member_id")))


class ItemSearch(NamedTuple):
    offer: OfferedKind
    skips_own_outlines: bool = False
    # It passes over items that someone holds and nobody has voted on. Their holder can fix a shape
    # at once only for as long as nobody else has it.
    leaves_others_alone: bool = False
    # It takes only the items that the dataset's model has proposed for, the least sure first.
    is_by_sureness: bool = False

    def passes(self, *, keeps_apart: bool) -> list["ItemSearch"]:
        """To keep people apart, the items that others hold are only searched last."""
        is_wanted = keeps_apart and self.offer != OUTLINE
        return [self._replace(leaves_others_alone=True), self] if is_wanted else [self]


class QueuePartition(NamedTuple):
    """The items that are searched together."""

    team: int
    is_first: bool


class OfferedItem(NamedTuple):
    item_id: int
    revision: int
    position: int
    target_count: int
    label: str


def partitions_of(db: Session, membership: Membership) -> list[QueuePartition]:
    """In the order in which they are searched.

    The items that a manager has put first come before the rest. Within each of those two groups,
    the items of the person's teams come before the items that anyone may have.
    """
    totals = totals_by_team(db, membership.dataset_id, membership.all_teams)
    teams = [*sorted(row.team for row in totals if row.offered), 0]
    firsts = (True, False) if membership.puts_some_first else (False,)
    return [QueuePartition(team, is_first) for is_first in firsts for team in teams]


def expects_fixes(membership: Membership) -> bool:
    """Objects in photographs touch and hide each other, so many of their shapes need a fix."""
    return membership.allows_fixes and membership.source == "image_and_shape"


def is_shuffled(membership: Membership) -> bool:
    """Among items that come in order or by label, a hidden gold one would stand out."""
    return membership.gold_share > 0


def first_offered(
    db: Session,
    membership: Membership,
    partition: QueuePartition,
    search: ItemSearch,
    *,
    locks: bool,
) -> OfferedItem | None:
    return next(offered_items(db, membership, partition, search, count=1, locks=locks), None)


def offered_items(
    db: Session,
    membership: Membership,
    partition: QueuePartition,
    search: ItemSearch,
    *,
    count: int,
    locks: bool,
    label: str | None = None,
) -> Iterator[OfferedItem]:
    """Yields at least `count` different items, if there are so many. Some may come twice.

    `label` is only for a queue that is not shuffled.
    With `locks` it locks them, and passes over the items that are locked already.
    """
    in_order: _Order = "by id" if label is None else "within label"
    order = "shuffled" if is_shuffled(membership) else in_order
    if search.is_by_sureness:
        order = "least sure"
    parameters = {
        "dataset_id": membership.dataset_id,
        "user_id": membership.user_id,
        "bookmark": membership.bookmark,
        "front": _FRONT,
        "label": label,
        **partition._asdict(),
    }
    limit = 1 << (count - 1).bit_length()  # each limit is a statement of its own

    def first_in(part: _Range) -> list[OfferedItem]:
        rows = _select_first(search, order, part, limit, locks).run(db, **parameters)
        return [OfferedItem(*row) for row in rows]

    yield from (items := first_in("front"))
    if len(items) == limit:
        return
    if not _has_end_of_front(search, order).first(db, **parameters):
        return
    for part in ("past bookmark", "before bookmark"):
        if (items := first_in(part)) and locks:
            _MOVE_BOOKMARK.run(db, member_id=membership.member_id, bookmark=items[0].position)
        yield from items
        if len(items) == limit:
            return


@cache
def _select_first(
    search: ItemSearch, order: _Order, part: _Range, limit: int, locks: bool
) -> Prepared:
    position = _ORDERS[order][0]
    user_id = bindparam("user_id", type_=Task.user_id.type)
    end_of_front = _select_end_of_front(search, order).scalar_subquery()
    is_in_range = {
        "front": position <= func.coalesce(end_of_front, _LAST_POSITION),
        "past bookmark": position > bindparam("bookmark"),
        "before bookmark": position <= bindparam("bookmark"),
    }[part]
    items = select(Item.id, Item.revision, position.label("position"))
    items = items.add_columns(Item.target_count, Item.sole_label)
    is_in_the_way = is_turn_of(user_id)
    if search.leaves_others_alone:
        is_held = Task.holds_slot & (Item.votes == 0)
        is_in_the_way = IS_CURRENT_TASK & ((Task.user_id == user_id) & USES_TURN | is_held)
    items = items.where(_is_offered(search, order), is_in_range, _has_no_task(is_in_the_way))
    if search.skips_own_outlines:
        is_theirs = (Task.item_id == Item.id) & (Task.user_id == user_id)
        items = items.where(_has_no_task(is_theirs & (Task.kind == OUTLINE)))
    first = items.order_by(*_ORDERS[order]).limit(inline_integer(limit))
    return Prepared(for_update(first, skip_locked=True) if locks else first)


@cache
def _select_end_of_front(search: ItemSearch, order: _Order) -> Select[int | None]:
    """Selects nothing if the front holds all the items that are offered."""
    offered = select(_ORDERS[order][0]).where(_is_offered(search, order)).order_by(*_ORDERS[order])
    return offered.offset(bindparam("front")).limit(inline_integer(1)).correlate(None)


@cache
def _has_end_of_front(search: ItemSearch, order: _Order) -> Prepared:
    return Prepared(_select_end_of_front(search, order))


def _has_no_task(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """It counts, because for NOT EXISTS PostgreSQL may first gather all of the person's tasks."""
    return select(func.count()).where(condition).correlate(Item).scalar_subquery() == 0


def _is_offered(search: ItemSearch, order: _Order) -> ColumnElement[bool]:
    is_offered = (
        (Item.dataset_id == bindparam("dataset_id"))
        & (Item.offer == search.offer)
        & (Item.team == bindparam("team"))
        & (Item.is_first == bindparam("is_first"))
    )
    if order == "within label":
        return is_offered & (Item.sole_label == bindparam("label"))
    if order == "least sure":
        return is_offered & Item.sureness.is_not(None)
    return is_offered
