"""Chooses the items of a batch: those of one label together, so that a class is pruned alike."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.leases import NewTask
from midrib.server.core.tasks.queue import searches_of
from midrib.server.core.tasks.search import (
    ItemSearch,
    OfferedItem,
    expects_fixes,
    first_offered,
    is_shuffled,
    offered_items,
    partitions_of,
)
from midrib.server.store.database import has_concurrent_writers
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import OUTLINE, Dataset, Member

_MOST_LABELS = 8  # each takes a search, so the rest of a batch is filled with items of any label
_MOST_MISFITS = 8  # items with too many targets for the room left, after which a batch is closed

_IS_THE_MEMBER = Member.id == bindparam("member_id")
_START = Prepared(
    select(Member.batch_label, (Dataset.learns & Dataset.fit.is_(None)).label("awaits_fit"))
    .join(Dataset)
    .where(_IS_THE_MEMBER)
)
_UPDATE_MEMBER = Prepared(update(Member).where(_IS_THE_MEMBER))


@dataclass
class Size:
    """The room that is left in a batch. Its first task may have any number of targets."""

    tasks: int
    targets: int
    is_empty: bool = True

    @property
    def is_full(self) -> bool:
        return self.tasks <= 0 or self.targets <= 0

    def fits(self, targets: int) -> bool:
        return self.tasks > 0 and (self.is_empty or targets <= self.targets)

    def take(self, targets: int) -> bool:
        """Makes room for a task with so many targets, if it fits."""
        if fits := self.fits(targets):
            self.tasks, self.targets, self.is_empty = self.tasks - 1, self.targets - targets, False
        return fits


class Picks(NamedTuple):
    tasks: list[NewTask]
    is_outline_next: bool = False  # an item to outline comes before any more to prune


def pick_items(db: Session, membership: Membership, room: Size, put_off: Collection[int]) -> Picks:
    """Locks items for the person to prune, by the same priorities as for a single task."""
    if room.is_full:
        return Picks([])
    picks: list[NewTask] = []
    seen, has_found_any = set(put_off), False
    last_label, awaits_fit = _START.first(db, member_id=membership.member_id)
    # The first fit needs decisions, and those come sooner if people share their items.
    keeps_apart = expects_fixes(membership) or not awaits_fit
    searches = list(product(partitions_of(db, membership), searches_of(membership)))
    count = room.tasks + len(put_off)
    for partition, search in searches:
        if search.offer == OUTLINE:
            if first_offered(db, membership, partition, search, locks=False):
                return Picks(picks, is_outline_next=True)
            continue
        find = partial(offered_items, db, membership, partition, count=count, locks=True)
        for wanted in search.passes(keeps_apart=keeps_apart):
            is_grouped = not is_shuffled(membership)
            for item in _by_label(find, wanted, last_label) if is_grouped else find(wanted):
                has_found_any = True
                if item.item_id not in seen and room.take(item.target_count):
                    picks.append(
                        NewTask(
                            item.item_id, item.revision, prune.KIND, item.target_count, item.label
                        )
                    )
                seen.add(item.item_id)
                if room.is_full or len(seen) - len(put_off) - len(picks) >= _MOST_MISFITS:
                    return Picks(picks)
    # Finding no item may only mean that other transactions have locked them all.
    may_be_locked = room.is_empty and not has_found_any and has_concurrent_writers(db)
    if may_be_locked and any(first_offered(db, membership, *s, locks=False) for s in searches):
        raise BusyError
    return Picks(picks)


def remember_label(db: Session, membership: Membership, tasks: Sequence[NewTask]) -> None:
    if tasks:
        _UPDATE_MEMBER.run(db, member_id=membership.member_id, batch_label=tasks[-1].label)


def _by_label(
    find: Callable[..., Iterator[OfferedItem]], search: ItemSearch, last_label: str | None
) -> Iterator[OfferedItem]:
    """All the items of one label, then those of the next. An item may come more than once."""

    def labels() -> Iterator[str]:
        if last_label is not None:
            yield last_label
        # Everyone turns to the label at the head of the queue, even if others hold that item. If
        # each had a large label of their own, no item would be finished for a long time.
        if search.leaves_others_alone:
            first = find(search._replace(leaves_others_alone=False), count=1)
            yield from (item.label for item in first)
        yield from (item.label for item in find(search))

    searched: set[str] = set()
    for label in labels():
        if label not in searched and len(searched) < _MOST_LABELS:
            searched.add(label)
            yield from find(search, label=label)
    if len(searched) == _MOST_LABELS:
        yield from find(search)
