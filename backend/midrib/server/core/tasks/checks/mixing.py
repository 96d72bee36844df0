"""Mixes attention checks into a batch, so that they make up `check_share` of a person's tiles."""

import random
from collections.abc import Callable, Collection
from itertools import islice

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.labels import IS_CURRENT_TARGET
from midrib.server.core.tasks.checks.spoiling import checks_near
from midrib.server.core.tasks.kinds import check
from midrib.server.core.tasks.leases import NewTask
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import execute_core
from midrib.server.store.prepared import Prepared
from midrib.server.store.tables import Item, Member, Target

_IS_MEMBER = Member.id == bindparam("member_id")
_LAST_BATCH = Prepared(select(Member.last_batch).where(_IS_MEMBER))
_REMEMBER = Prepared(update(Member).where(_IS_MEMBER))
_LABELS = select(Target.label).join_from(Item, Target, IS_CURRENT_TARGET)
_LABELS = _LABELS.where(Item.id.in_(bindparam("ids", expanding=True)))
# With this many owed, checks no longer wait for a batch that has room beside its first task.
_OVERDUE = 2


class CheckMixer:
    """Makes one batch of a locked member, who must not see an object twice in a row."""

    def __init__(self, db: Session, membership: Membership, open_tasks: list[TaskRow]) -> None:
        self._db, self._membership = db, membership
        self._owed, last = membership.checks_owed or 0.0, {}
        if membership.gets_checks:
            (last,) = _LAST_BATCH.first(db, member_id=membership.member_id)
        self._just_seen = set(last.get("items", ()))
        # The batch leaves out the items of open checks. Those of the last batch's checks wait
        # while there are others.
        self.on_screen = {task.item_id for task in open_tasks if task.spoiled}
        self.just_checked = self.on_screen.union(last.get("checks", ()))

    def mixed(
        self, picks: list[NewTask], cut: Callable[[list[NewTask]], list[NewTask]]
    ) -> list[NewTask]:
        """`cut` leaves the first tasks of a list, as many as the batch has room for."""
        kept, share = cut(picks), self._membership.check_share
        if not (kept and self._membership.gets_checks):
            return kept
        # The remainder is carried over, so a phone's small batches get their share too.
        earned = self._owed + share * _count_tiles(kept)
        due = max(int(earned + random.random()), 0)
        neighbours = kept[: max(len(kept) - due, 1)]
        checks = self._checks(due, neighbours, {task.item_id for task in picks}) if due else []
        if (lacking := int(earned) - len(checks)) > 0:
            # The batch has all the items that are left, so some of its own become checks, and
            # come again later. A part of a check is not worth that.
            checks += self._checks(lacking, neighbours, {t.item_id for t in [picks[0], *checks]})
        labels, checked = [task.label for task in picks], {task.item_id for task in checks}
        picks = [task for task in picks if task.item_id not in checked]
        ahead = 0 if self._owed >= _OVERDUE else 1
        kept = cut([*picks[:ahead], *checks, *picks[ahead:]])
        given = [task for task in kept if task.kind is check.KIND]
        owed = self._owed + share * _count_tiles(kept) - len(given)
        if len(checks) < due:  # what could not be found must not come all at once later
            owed = min(owed, 1)
        last = {"items": [t.item_id for t in kept], "checks": [t.item_id for t in given]}
        member_id = self._membership.member_id
        _REMEMBER.run(self._db, member_id=member_id, checks_owed=owed, last_batch=last)
        # Among items that come in order, a check would stand out by its name.
        return sorted(kept, key=lambda task: (labels.index(task.label), random.random()))

    def _checks(
        self, count: int, neighbours: list[NewTask], picked: Collection[int]
    ) -> list[NewTask]:
        item_ids = [task.item_id for task in neighbours]
        shown = set(execute_core(self._db, _LABELS, ids=item_ids).scalars())
        without = self._just_seen.union(picked)
        found = checks_near(self._db, self._membership, random.choice(item_ids), shown, without)
        groups = [task.label for task in neighbours]
        return [
            NewTask(
                each.item_id,
                each.revision,
                check.KIND,
                label=each.label if each.label in groups else random.choice(groups),
                columns={"spoiled": each.spoiled},
            )
            for each in islice(found, count)
        ]


def _count_tiles(tasks: list[NewTask]) -> int:
    return sum(task.target_count for task in tasks)
