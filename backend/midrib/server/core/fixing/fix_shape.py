"""Applies a person's strokes to a target at once, or makes them a fix proposal."""

from datetime import timedelta
from itertools import takewhile
from typing import Any, NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.formats.files.pictures import decode_mask
from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import ConflictError, ForbiddenError
from midrib.server.core.fixing.fixed_target import FixedTarget, fixed_target, shape_inputs
from midrib.server.core.fixing.others_work import others_have_worked
from midrib.server.core.fixing.own_fixes import (
    OwnStrokes,
    can_fix,
    is_disguised,
    own_strokes,
    with_fix,
)
from midrib.server.core.fixing.revising import revise
from midrib.server.core.fixing.schemas import FixRequest, NewFix
from midrib.server.core.items import lifecycle
from midrib.server.core.items.geometry.apply_repairs import apply_fix_stroke, apply_stored_fix
from midrib.server.core.items.geometry.build_targets import read_shape
from midrib.server.core.items.geometry.sketches import sketch_target
from midrib.server.core.items.mending import check_brush_work
from midrib.server.core.items.suggestions import suggested_choice, suggested_in_place_of
from midrib.server.core.items.targets import targets_of
from midrib.server.core.items.version import note_version_seen, refuse_if_stale
from midrib.server.core.items.vote_transfer import with_mapped_choice
from midrib.server.core.schemas import TargetAnswer
from midrib.server.core.tasks import answers
from midrib.server.core.tasks.answer_schemas import VersionedAnswer
from midrib.server.core.tasks.kinds import KINDS
from midrib.server.core.tasks.lookup import callers_task, task_of
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.site import Site
from midrib.server.store.database import now
from midrib.server.store.tables import Dataset, FixProposal, Item, Target, Task
from midrib.skeleton.choice import Choice
from midrib.skeleton.pruned_skeleton import Skeleton

_MOST_REVISIONS = 500  # each fix, and each undo of one, copies the item's targets


class _Turn(NamedTuple):
    """A task on which its holder may fix, and their strokes so far on the target in question."""

    membership: Membership
    task: TaskRow
    item: Item
    made: OwnStrokes


def fix_shape(site: Site, request: FixRequest) -> int:
    """Returns the id of the task on which the person goes on."""
    fix = request.fix
    with site.read() as db:
        if isinstance(turn := _read_turn(db, request, locks=False), int):
            return turn
        dataset = db.get_one(Dataset, turn.item.dataset_id)
    inputs = shape_inputs(turn.item)
    fixed = None if fix.strokes == turn.made.applied else _compute(site, dataset, turn, fix)

    with site.write() as db:
        if isinstance(turn := _read_turn(db, request, locks=True), int):
            return turn
        if shape_inputs(turn.item) != inputs:
            raise _changed()
        lease = site.settings.lease
        task = _save_draft(db, turn, fix.draft, lease)
        turn = turn._replace(task=task)
        applies = fixed is not None and _applies_at_once(db, turn, fix)
        if turn.made.proposal:
            db.delete(turn.made.proposal)
            db.flush()
        if fixed and applies:
            return _apply(db, turn, fix, fixed, lease)
        if fixed:
            _propose(db, site, turn, fix, fixed)
            if takes_flag := KINDS[task.kind].takes_flag:  # a fix shows as much attention
                takes_flag(db, task)
        lifecycle.refresh_status(db, [task.item_id])
        return task.id


def _read_turn(db: Session, request: FixRequest, *, locks: bool) -> _Turn | int:
    """If this request has been carried out already, it returns the id of the task that followed."""
    fix = request.fix
    membership, task = callers_task(db, request.caller, request.task_id, locks=locks)
    if not membership.allows_fixes:
        raise ForbiddenError("Fixing shapes is switched off in this dataset. Flag it instead.")
    if not can_fix(membership, task):
        raise ConflictError("A shape can be fixed only in a prune task that is still open.")
    item, target = db.get_one(Item, task.item_id), db.get_one(Target, fix.target_id)
    if not task.is_current:
        return _task_after_same_fix(db, item, task, target.position, fix)
    if error := answers.why_lost(db, membership, task, item):
        raise error
    if item.stage != "shaped":
        raise _changed()
    made = own_strokes(db, item, task, target)
    if fix.strokes == made.strokes:
        return task.id
    if _count_kept(made, fix) < len(fix.strokes):
        check_brush_work(item, fix.strokes[min(_count_kept(made, fix), len(made.applied)) :])
        if item.last_revision >= _MOST_REVISIONS:
            raise ConflictError("This item has been changed too often. Flag it instead.")
    return _Turn(membership, task, item, made)


def _count_kept(made: OwnStrokes, fix: NewFix) -> int:
    """The number of the earlier strokes with which the request begins. The rest are undone."""
    pairs = zip(made.strokes, fix.strokes, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _task_after_same_fix(db: Session, item: Item, task: TaskRow, position: int, fix: NewFix) -> int:
    current = {"item_id": item.id, "revision": item.revision}
    target = db.scalar(select(Target).filter_by(**current, position=position))
    following = select(Task.id).filter_by(**current, user_id=task.user_id, kind=task.kind)
    task_id = db.scalar(following.where(Task.draft.is_not(None)))
    if not (target and task_id) or own_strokes(db, item, task, target).applied != fix.strokes:
        raise _changed()
    return task_id


def _changed() -> ConflictError:
    return ConflictError("The shape has changed since you opened it.", "changed")


def _compute(site: Site, dataset: Dataset, turn: _Turn, fix: NewFix) -> FixedTarget:
    """It starts from the item's files, as preparing it again would, and so gives the same shape."""
    made, kept = turn.made, _count_kept(turn.made, fix)
    shape = read_shape(site, dataset, turn.item, made.source, made.other_repairs)
    shape = apply_stored_fix(shape, fix.strokes[:kept])
    for stroke in fix.strokes[kept:]:
        shape = apply_fix_stroke(shape, stroke)
    return fixed_target(site, dataset, made.target, shape)


def _save_draft(
    db: Session, turn: _Turn, draft: VersionedAnswer | None, lease: timedelta
) -> TaskRow:
    """The task keeps the work from before the fix, for an undo to bring back."""
    membership, task = turn.membership, turn.task
    if error := answers.renew_lease(db, membership, task, lease):
        raise error
    task = task_of(db, membership, task.id)
    if draft is None:
        starts = KINDS[task.kind].view(db, task).starts_from
        targets = [
            {"id": target.id}
            | (starts.get(target.id) or suggested_choice(db, target, persist=True).fields)
            for target in task.targets
        ]
        saved = task.draft or answers.submitted_answer(db, task) or {"targets": targets}
        draft = VersionedAnswer.model_validate(saved)
    answers.save_draft(db, membership, task, draft, lease)
    # Another tab must see that it is behind, even if the draft is the same as before.
    db.execute(update(Task).filter_by(id=task.id).values(version=task.version + 1))
    return task_of(db, membership, task.id)


def _applies_at_once(db: Session, turn: _Turn, fix: NewFix) -> bool:
    task, made, is_manager = turn.task, turn.made, KINDS[turn.task.kind].is_for_managers
    if is_disguised(task):
        return False
    if is_manager:
        refuse_if_stale(db, turn.item, db.scalar(select(Task.item_version).filter_by(id=task.id)))
    position = made.target.position
    if (kept := _count_kept(made, fix)) < len(made.applied):
        # A manager's fix has transferred others' work, which its undo transfers back.
        if others_have_worked(db, task, position, counts_transferred=not is_manager):
            raise ConflictError(
                "Someone else has started on the fixed shape, so the fix cannot be taken back.",
                "in-use",
            )
        return True
    is_undo = kept == len(fix.strokes)  # of a stroke that was only proposed
    return not is_undo and (is_manager or not others_have_worked(db, task, position))


def _propose(db: Session, site: Site, turn: _Turn, fix: NewFix, fixed: FixedTarget) -> None:
    task, made = turn.task, turn.made
    index = [target.id for target in task.targets].index(fix.target_id)
    choice = _carried_choice(db, task, index, fixed)
    shape = decode_mask(site.storage.read(fixed.target.shape))
    proposal = FixProposal(item_id=task.item_id, user_id=task.user_id, target_id=fix.target_id)
    proposal.strokes = [s.model_dump(mode="json") for s in fix.strokes[len(made.applied) :]]
    proposal.sketch = sketch_target(shape, Skeleton.of(fixed.axis, choice)).model_dump()
    proposal.is_hidden = is_disguised(task)
    db.add(proposal)
    db.flush()


def _carried_choice(db: Session, task: TaskRow, index: int, fixed: FixedTarget) -> Choice:
    """The person's pruning where the axis is unchanged, and the suggestion elsewhere."""
    target = task.targets[index]
    before = suggested_choice(db, target, persist=True)
    fields = _drafted(task)[index]
    pruning = Choice.read(fields) if fields["tips"] or fields.get("cuts") else before
    after = suggested_in_place_of(db, target, fixed.target)
    return fixed.mapping.transfer_vote(pruning, before, after).choice


def _drafted(task: TaskRow) -> list[dict[str, Any]]:
    return list((task.draft or {})["targets"])


def _apply(db: Session, turn: _Turn, fix: NewFix, fixed: FixedTarget, lease: timedelta) -> int:
    task, made, position = turn.task, turn.made, turn.made.target.position
    answered = _drafted(task)
    if earlier := _earlier_answer(db, task, fixed) if fix.restores else None:
        answered[position] = earlier
    else:  # the fix answers their own objection
        mapped = with_mapped_choice({}, 0, _carried_choice(db, task, position, fixed))
        answered[position] = TargetAnswer(**mapped).model_dump(mode="json")
    repairs = with_fix(made.other_repairs, made.source, made.before, fix.strokes, task.user_id)
    item = revise(db, turn.item, position, fixed, repairs, restores=fix.restores)

    # A lease that has not ended would count towards the person's cap.
    db.execute(update(Task).filter_by(id=task.id).values(leased_until=now()))
    key = {
        "item_id": item.id,
        "revision": item.revision,
        "user_id": task.user_id,
        "kind": task.kind,
    }
    following = db.scalar(select(Task).filter_by(**key)) or Task(dataset_id=item.dataset_id, **key)
    targets = zip(answered, targets_of(db, item.id, item.revision), strict=True)
    following.draft = (task.draft or {}) | {"targets": [old | {"id": t.id} for old, t in targets]}
    following.version, following.leased_until = task.version, now() + lease
    following.holds_slot = KINDS[task.kind].slot is not None
    db.add(following)
    db.flush()
    lifecycle.refresh_status(db, [item.id])
    if KINDS[task.kind].is_for_managers:
        note_version_seen(db, item.id, following.id)
    return following.id


def _earlier_answer(db: Session, task: TaskRow, fixed: FixedTarget) -> dict[str, Any] | None:
    """What the person last had drafted for the shape that returns."""
    on_same_axis = (
        select(Task.draft, Target.position)
        .join(Target, (Target.item_id == Task.item_id) & (Target.revision == Task.revision))
        .where(Task.item_id == task.item_id, Task.user_id == task.user_id, Task.kind == task.kind)
        .where(Task.draft.is_not(None), Target.axis == fixed.target.axis)
    )
    found = db.execute(on_same_axis.order_by(Task.revision.desc()).limit(1)).first()
    return dict(found.draft["targets"][found.position]) if found else None
