"""What a person does with a task: keep it, save a draft, submit, skip or flag."""

from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import BusyError, ConflictError, InvalidError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.outlines import check_outlines, last_outline_task, store_outlines
from midrib.server.core.items.status import TAKES_CORRECTED_OUTLINE
from midrib.server.core.items.version import hold_back_if_stale, note_version_seen
from midrib.server.core.schemas import Answer, VersionedAnswer
from midrib.server.core.tasks import leases
from midrib.server.core.tasks.answer_checks import checked_tips
from midrib.server.core.tasks.qualifying import SCORING
from midrib.server.core.tasks.task_row import TaskRow, task_of
from midrib.server.jobs.kinds import subjects
from midrib.server.store.database import execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.storage import Storage
from midrib.server.store.tables import WORK, Item, Submission, Task

_NEW_SUBMISSION = Prepared(insert(Submission).returning(Submission.id))
_ANSWER = select(Submission.answer).where(Submission.id == bindparam("id"))
_OF_TASK = update(Task).where(Task.id == bindparam("task_id"))
_CHANGE = Prepared(_OF_TASK)
_IF_UNCHANGED = Prepared(_OF_TASK.where(Task.version == bindparam("seen")).returning(Task.id))


class Receipt(NamedTuple):
    version: int
    refusal: ConflictError | None = None  # why it does not count; to be raised after the commit


def renew_lease(
    db: Session, membership: Membership, task: TaskRow, lease: timedelta
) -> ConflictError | None:
    """Renews the lease, or says why an answer could no longer count."""
    if refusal := _why_it_cannot_count(db, membership, task):
        return refusal
    return None if task.state != "open" or leases.renew(db, task, lease) else _full()


def take_up(
    db: Session, membership: Membership, task_id: int, lease: timedelta
) -> ConflictError | None:
    """As `keep`. A task that still holds its place need not be read for it."""
    if not membership.is_excluded and leases.extend(db, membership, task_id, lease):
        return None
    return renew_lease(db, membership, task_of(db, membership, task_id), lease)


def why_lost(
    db: Session, membership: Membership, task: TaskRow, item: Item
) -> ConflictError | None:
    """Why an answer could not count, or an open task is no longer offered. It changes nothing."""
    if refusal := _why_it_cannot_count(db, membership, task):
        return refusal
    if task.state != "open" or task.kind not in WORK:
        return None
    if item.is_set_aside:
        return ConflictError("A manager has set this item aside.")
    if task.kind == "gold":
        return None
    if task.holds_place:
        is_wanted = task.kind == "outline" or item.votes < item.votes_wanted
        return None if is_wanted else ConflictError("This item was decided while you were away.")
    if not membership.is_in_team(task.team):
        return ConflictError("A manager has given this item to others.")
    return None if item.offer == task.kind else _full()


def submitted_answer(db: Session, task: TaskRow) -> dict[str, Any] | None:
    if task.state != "submitted":
        return None
    answer: dict[str, Any] = execute_core(db, _ANSWER, id=task.submission_id).scalar_one()
    return answer


def save_draft(
    db: Session, membership: Membership, task: TaskRow, body: VersionedAnswer, lease: timedelta
) -> int:
    """Needs no lock: it writes only the task, and only if that is as it was read."""
    draft = _checked(membership, task, body, is_final=False).model_dump(mode="json")
    if body.editor_state:
        draft["editor_state"] = body.editor_state
    renewal = {}
    if task.holds_place and not membership.is_excluded:
        renewal["leased_until"] = now() + lease
    elif not membership.is_excluded:
        with suppress(BusyError):  # the next draft tries again
            leases.renew(db, task, lease)
    # The reply gives the version, so even a repeat must not pass a flag that its tab has not seen.
    is_repeat = draft == task.draft and task.state != "flagged"
    version = task.version if is_repeat else _next_version(task, body.version)
    change = {"draft": draft, "version": version, **renewal}
    if not _IF_UNCHANGED.run(db, task_id=task.id, seen=task.version, **change):
        raise BusyError
    return version


def submit(
    db: Session, storage: Storage, membership: Membership, task: TaskRow, body: VersionedAnswer
) -> Receipt:
    """The task is locked. An answer that cannot count is stored all the same."""
    checked = _checked(membership, task, body, is_final=True)
    answer, opening = (
        checked.model_dump(mode="json"),
        [target.suggestion for target in task.targets],
    )
    stored = {"task_id": task.id, "answer": answer, "opening": opening}
    refusal = _why_it_cannot_count(db, membership, task)
    if answer == submitted_answer(db, task):
        is_told = task.kind == "prune" and not task.has_seen_outcome
        return Receipt(task.version, refusal if is_told else None)
    if refusal is None and task.state != "submitted" and not leases.has_room(db, task):
        refusal = _full()
    if refusal is None and task.kind == "review":
        _next_version(task, body.version)  # another tab's draft is not replaced either
        refusal = hold_back_if_stale(db, task.id, answer)
    if refusal:
        if answer not in db.scalars(select(Submission.answer).filter_by(task_id=task.id)).all():
            _NEW_SUBMISSION.run(db, **stored)
        return Receipt(task.version, refusal)

    version, edits = _next_version(task, body.version), _count_edits(opening, checked)
    is_first_vote = task.kind == "prune" and task.voted_at is None
    _CHANGE.run(
        db,
        task_id=task.id,
        submission_id=_NEW_SUBMISSION.first(db, **stored).id,
        state="submitted",
        holds_place=False,
        version=version,
        voted_at=now() if is_first_vote else task.voted_at,
        active_ms=body.active_ms,
        edits=edits,
        draft=None,
        flag_reason=None,
    )
    if is_first_vote:
        lifecycle.vote_cast(db, task.item_id, edits or 0)
    else:
        _take_effect(db, storage, membership, task, checked)
    return Receipt(version)


def skip_or_flag(
    db: Session,
    membership: Membership,
    task: TaskRow,
    flag_reason: str | None = None,
    *,
    version_seen: int | None = None,
) -> None:
    """Skips a locked task, or flags it with a reason. Either frees its place for someone else.

    Skipping one that is answered gives up the draft of its correction. The answer stands, as a
    flag does.
    """
    if task.kind == "training":
        raise ConflictError("A training item cannot be skipped or flagged.", "training")
    if task.state == "submitted":
        if flag_reason:
            raise ConflictError("You have answered this task already.", "answered")
        if version_seen in (None, task.version):  # or else it is another tab's correction
            _CHANGE.run(db, task_id=task.id, draft=None)
        return
    change: dict[str, object] = {"leased_until": now(), "holds_place": False}
    if flag_reason:
        change |= {"state": "flagged", "flag_reason": flag_reason, "is_flag_dismissed": False}
        # A tab that still shows the task is now behind, and cannot answer over the flag unasked.
        change["version"] = task.version + (task.state != "flagged")
    elif task.state != "flagged":
        change |= {"state": "skipped"}
    _CHANGE.run(db, task_id=task.id, **change)
    is_heard = flag_reason and task.is_current and not membership.is_excluded
    if is_heard and task.item_state == "open" and membership.source == "image":
        lifecycle.sent_to_outlining(db, lifecycle.lock_item(db, task.item_id))
    else:
        lifecycle.refresh_status(db, [task.item_id])


def _take_effect(
    db: Session, storage: Storage, membership: Membership, task: TaskRow, answer: Answer
) -> None:
    if task.kind == "outline":
        lifecycle.outlined(db, task.item_id, store_outlines(storage, answer.outlines or []))
    elif task.kind == "review":
        lifecycle.reviewed(db, task.item_id, membership.user_id, answer.targets)
        note_version_seen(db, task.item_id, task.id)
    else:
        lifecycle.refresh_status(db, [task.item_id])
        if task.kind != "prune":
            SCORING.add(db, subjects([task.id]))


def _count_edits(suggestion: list[list[int] | None], answer: Answer) -> int | None:
    if not suggestion or None in suggestion:
        return None
    pairs = zip(suggestion, answer.targets, strict=True)
    return sum(len(set(target.tips).symmetric_difference(tips or ())) for tips, target in pairs)


def _next_version(task: TaskRow, version_seen: int | None) -> int:
    if version_seen not in (None, task.version):
        raise ConflictError("This task was changed in another tab or on another device.", "stale")
    return task.version + 1


def _full() -> ConflictError:
    return ConflictError("Others took this item while you were away.", "full")


def _why_it_cannot_count(
    db: Session, membership: Membership, task: TaskRow
) -> ConflictError | None:
    """Room apart."""
    if membership.is_excluded and task.kind != "review":
        return ConflictError("A manager has taken you off this dataset's work.", "excluded")
    if task.kind == "training" and task.state == "submitted":
        return ConflictError("A training answer cannot be corrected.", "answered")
    if task.has_seen_outcome:
        return ConflictError("You have seen the result, so it cannot be corrected.", "answered")
    if task.kind == "outline" and task.state == "submitted":
        is_untouched = db.scalar(select(TAKES_CORRECTED_OUTLINE).where(Item.id == task.item_id))
        last = last_outline_task(db, task.item_id)
        if not is_untouched or last is None or last.id != task.id:
            return ConflictError("Others have gone on from your outline.", "changed")
    elif not task.is_current:
        return ConflictError("The shape has changed since you opened it.", "changed")
    return None


def _checked(membership: Membership, task: TaskRow, body: Answer, *, is_final: bool) -> Answer:
    """The answer in one canonical form, so that two of them can be compared."""
    if task.kind == "outline":
        if body.outlines is None:
            raise InvalidError("This is an outline task. Send `outlines`, which may be empty.")
        check_outlines(task.width, task.height, body.outlines, is_final=is_final)
        dropped = body.dropped_proposals
        return Answer(outlines=body.outlines, dropped_proposals=dropped, active_ms=body.active_ms)
    targets = checked_tips(membership, task.targets, body.targets, is_final=is_final)
    return Answer(targets=targets, active_ms=body.active_ms)
