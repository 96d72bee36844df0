"""Says who may fix, and reads and writes the strokes that a person has made on a target."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.limits import MAX_REPAIRS
from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.fixing.schemas import TargetFixes
from midrib.server.core.items.labels import source_position
from midrib.server.core.items.mending import FixStroke, read_fix_strokes
from midrib.server.core.sketch import Sketch
from midrib.server.core.tasks.kinds import KINDS, review
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import now
from midrib.server.store.tables import PRUNE, FixProposal, FixRepair, Item, Repair, Target


class OwnStrokes(NamedTuple):
    """One person's strokes on one target."""

    target: Target
    source: int  # the target's position among all that the item's files give
    applied: list[FixStroke]  # only while no one else's repair of the target has followed them
    proposal: FixProposal | None
    before: int  # the id that the target had without `applied`
    other_repairs: list[Repair]  # all the item's repairs but `applied`

    @property
    def strokes(self) -> list[FixStroke]:
        return self.applied + read_fix_strokes(self.proposal.strokes if self.proposal else [])


def can_fix(membership: Membership, task: TaskRow) -> bool:
    """An answered task has no tools, or its new turn would be counted and paid as further work."""
    has_tools = (KINDS[task.kind].shown_as or task.kind) in (PRUNE, review.KIND.name)
    return (
        membership.allows_fixes
        and not membership.is_study
        and has_tools
        and (task.state == "open" or task.is_leased_again)
    )


def is_disguised(task: TaskRow) -> bool:
    """Whether it only looks like a prune task. Each of its fixes then looks like a fix proposal."""
    return KINDS[task.kind].shown_as is not None


def own_strokes(db: Session, item: Item, task: TaskRow, target: Target) -> OwnStrokes:
    source, repairs = source_position(item.dropped_targets, target.position), item.repairs or []
    last = next((repair for repair in reversed(repairs) if repair["target"] == source), None)
    applied, before = [], target.id
    fix = last if last and last["kind"] == "fix" and not is_disguised(task) else None
    if fix and fix["user_id"] == task.user_id and fix["accepted_by"] is None:
        applied, before = read_fix_strokes(fix["strokes"]), fix["before"]
        repairs = [repair for repair in repairs if repair is not fix]
    theirs = select(FixProposal).filter_by(
        item_id=item.id, user_id=task.user_id, is_hidden=is_disguised(task)
    )
    same = theirs.join(Target).filter_by(shape=target.shape, skeleton_key=target.skeleton_key)
    proposal = db.scalar(same)
    return OwnStrokes(target, source, applied, proposal, before, repairs)


def fixes_of(db: Session, task: TaskRow) -> list[TargetFixes]:
    """A fix always saves a draft, so a task that has none costs no query."""
    if task.draft is None or not task.is_current:
        return []
    item = db.get_one(Item, task.item_id)
    proposed = select(FixProposal.id).filter_by(item_id=item.id, user_id=task.user_id)
    if not (item.repairs or db.scalar(proposed.limit(1))):
        return []
    targets = db.scalars(select(Target).where(Target.id.in_([t.id for t in task.targets])))
    return [
        TargetFixes(
            target_id=made.target.id,
            strokes=made.strokes,
            applied=len(made.applied),
            proposal=Sketch.model_validate(made.proposal.sketch) if made.proposal else None,
        )
        for made in (own_strokes(db, item, task, target) for target in targets.all())
        if made.strokes
    ]


def with_fix(
    repairs: Sequence[Repair],
    source: int,
    before: int,
    strokes: Sequence[FixStroke],
    user_id: int,
    accepted_by: int | None = None,
) -> list[Repair] | None:
    """The column `Item.repairs`, with these strokes at its end."""
    if not strokes:
        return list(repairs) or None
    if len(repairs) >= MAX_REPAIRS:
        raise ConflictError(f"This item has reached the limit of {MAX_REPAIRS} repairs.")
    fix = FixRepair(
        target=source,
        kind="fix",
        version=3,
        strokes=[stroke.model_dump(mode="json") for stroke in strokes],
        before=before,
        user_id=user_id,
        accepted_by=accepted_by,
        at=now().isoformat(),
    )
    return [*repairs, fix]
