"""A hidden gold task: a volunteer prunes a gold item without knowing it, and is scored on it."""

import random
from collections.abc import Callable

from sqlalchemy import true
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.gold import SCORING
from midrib.server.core.tasks.kind_spec import Handout, KindSpec, MemberProgress, plain_view
from midrib.server.core.tasks.kinds import prune
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.jobs.kinds import subjects
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Item

IS_GOLD_ITEM = Item.is_gold == true()  # the comparison lets SQLite use its index


def queue_scoring(db: Session, storage: Storage, task: TaskRow, answer: prune.TipsAnswer) -> None:
    SCORING.add(db, subjects([task.id]))


def _is_due(membership: Membership, can_prune: Callable[[], bool]) -> bool:
    """Gold is never the last task, which would be too easy to tell from the others."""
    return membership.gets_hidden_gold and random.random() < membership.gold_share and can_prune()


def _most_left(membership: Membership, progress: MemberProgress) -> int:
    """The workload includes the gold to come. Otherwise it would not fall after a gold task."""
    if not (membership.gets_hidden_gold and progress.slots_left):
        return 0
    real_tasks, share = (
        progress.done - progress.answered + progress.slots_left,
        membership.gold_share,
    )
    return round(real_tasks * share / (1 - share)) - progress.answered


KIND = KindSpec(
    name="gold",
    slot=None,
    counts_as_work=True,
    handout=Handout(items=IS_GOLD_ITEM, is_due=_is_due, most_left=_most_left),
    answer=prune.TipsAnswer,
    check=prune.check_tips,
    apply=queue_scoring,
    view=plain_view,
    shown_as=prune.KIND.name,
)
