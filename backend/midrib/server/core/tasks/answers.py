"""What a person does with a task: renew its lease, save a draft, submit, skip or flag."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from midrib.choices import MadeIn
from midrib.server.core.access.permissions import Membership
from midrib.server.core.errors import ActionError, BusyError, ConflictError, InvalidError
from midrib.server.core.items import lifecycle
from midrib.server.core.items.voting import ballots
from midrib.server.core.schemas import TargetAnswer, TargetFlag
from midrib.server.core.tasks import leases
from midrib.server.core.tasks.answer_checks import count_edits
from midrib.server.core.tasks.answer_schemas import (
    VersionedAnswer,
    checked_answer,
    checked_draft,
    read_saved,
)
from midrib.server.core.tasks.kinds import KINDS, Answer
from midrib.server.core.tasks.lookup import task_of
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.database import execute_core, now
from midrib.server.store.prepared import Prepared
from midrib.server.store.storage import Storage
from midrib.server.store.tables import PRUNE, Item, Submission, Task, TaskState

_INSERT_SUBMISSION = Prepared(
    insert(Submission).values(suggestion=bindparam("suggestions")).returning(Submission.id)
)
_SUBMITTED_ANSWER = select(Submission.answer).where(Submission.id == bindparam("id"))
_UPDATE = update(Task).where(Task.id == bindparam("task_id"))
_UPDATE_AND_FREE_SLOT = Prepared(_UPDATE.values(holds_slot=False))
_UPDATE_IF_UNCHANGED = Prepared(_UPDATE.where(Task.version == bindparam("seen")).returning(Task.id))


class Receipt(NamedTuple):
    version: int
    # Why the answer does not count. The caller raises it after the commit, so the answer is kept.
    error: ActionError | None = None


class Accepted(NamedTuple):
    task: TaskRow  # as it was before
    answer: Answer
    stored: dict[str, Any]  # the answer
    columns: dict[str, Any]  # of the task
    version: int
    is_vote: bool


def renew_lease(
    db: Session, membership: Membership, task: TaskRow, lease: timedelta
) -> ConflictError | None:
    """Renews the lease, or returns the reason why an answer could no longer count."""
    if error := _why_it_cannot_count(db, membership, task):
        return error
    if task.is_leased_again:
        execute_core(db, _UPDATE, task_id=task.id, leased_until=now() + lease)
    return None if task.state != "open" or leases.renew(db, task, lease) else _no_slot_error()


def take_up(
    db: Session, membership: Membership, task_id: int, lease: timedelta
) -> ConflictError | None:
    """Like `renew_lease`, but it does not read a task that still holds its slot."""
    if not membership.is_excluded and leases.extend(db, membership, [task_id], lease):
        return None
    return renew_lease(db, membership, task_of(db, membership, task_id), lease)


def why_lost(
    db: Session, membership: Membership, task: TaskRow, item: Item
) -> ConflictError | None:
    """Why an answer could not count, or an open task is no longer offered. It changes nothing."""
    if error := _why_it_cannot_count(db, membership, task):
        return error
    kind = KINDS[task.kind]
    if task.state != "open" or not kind.counts_as_work:
        return None
    if item.is_set_aside:
        return ConflictError("A manager has set this item aside.")
    if kind.slot is None:
        return None
    if task.holds_slot:
        is_wanted = kind.slot.is_wanted(item)
        return None if is_wanted else ConflictError("This item was decided while you were away.")
    if not membership.is_in_team(task.team):
        return ConflictError("A manager has given this item to others.")
    return None if item.offer == task.kind else _no_slot_error()


def submitted_answer(db: Session, task: TaskRow) -> Answer | None:
    """The answer in force. That of a flagged task has flags on targets, and no vote."""
    if task.state != "submitted" and not (task.state == "flagged" and task.target_flags):
        return None
    stored = execute_core(db, _SUBMITTED_ANSWER, id=task.submission_id).scalar_one()
    return read_saved(stored)


def save_draft(
    db: Session, membership: Membership, task: TaskRow, body: VersionedAnswer, lease: timedelta
) -> int:
    """Returns the task's version.

    It needs no lock, because it writes only the task, and only if that is still as it was read.
    """
    draft = checked_draft(membership, task, body)
    renewal = {}
    if task.holds_slot and not membership.is_excluded:
        renewal["leased_until"] = now() + lease
    elif not membership.is_excluded:
        with suppress(BusyError):  # the next draft tries again
            leases.renew(db, task, lease)
    # A repeated draft needs no check of its version, unless another tab has flagged the task. The
    # reply would give the new version to a tab that has not seen the flag.
    is_repeat = draft == task.draft and task.state != "flagged"
    version = task.version if is_repeat else _next_version(task, body.version)
    change = {"draft": draft, "version": version, **renewal}
    if not _UPDATE_IF_UNCHANGED.run(db, task_id=task.id, seen=task.version, **change):
        raise BusyError
    return version


def submit(
    db: Session, storage: Storage, membership: Membership, task: TaskRow, body: VersionedAnswer
) -> Receipt:
    """Submits an answer to a locked task."""
    judged = judge(db, membership, task, body, "editor")
    if isinstance(judged, Receipt):
        return judged
    store(db, [judged])
    take_effect(db, storage, judged)
    return Receipt(judged.version)


def judge(
    db: Session, membership: Membership, task: TaskRow, body: VersionedAnswer, made_in: MadeIn
) -> Accepted | Receipt:
    """Accepts an answer to a locked task, for the caller to `store`, or else deals with it.

    An answer that cannot count is kept all the same. Nothing is written before an error is raised.
    """
    kind, answer = KINDS[task.kind], checked_answer(membership, task, body, is_final=True)
    answer.made_in = answer.made_in or made_in
    stored = answer.model_dump(mode="json")
    error = _why_it_cannot_count(db, membership, task)
    earlier = submitted_answer(db, task)
    is_same = earlier and earlier.model_dump(mode="json") | {"made_in": answer.made_in} == stored
    if is_same and not task.is_leased_again:
        is_refused = kind.refuses_late_repeat and not task.has_seen_outcome
        return Receipt(task.version, error if is_refused else None)
    state = _state_after(task, answer)
    needs_room = state == "submitted" and task.state != "submitted"
    if error is None and needs_room and not leases.has_room(db, task):
        error = _no_slot_error()
    if error:
        return _keep_uncounted(db, task, stored, error)
    version = _next_version(task, body.version)
    if kind.hold_back and (error := kind.hold_back(db, task, stored)):
        return _keep_uncounted(db, task, stored, error)

    if state == "skipped":
        skip_or_flag(db, membership, task)
        return Receipt(task.version)
    # Someone who is asked again for a target, and abstains again, is not asked a third time.
    asked = set(range(len(task.targets))).difference(task.unasked or ())
    is_vote = task.kind == PRUNE and state == "submitted"
    columns = {
        "state": state,
        "version": version,
        "made_in": answer.made_in,
        "voted_at": task.voted_at or (now() if is_vote else None),
        "active_ms": answer.active_ms,
        "edits": count_edits(task.targets, answer.targets),
        "draft": None,
        **_ballot_columns(membership, task, stored, asked if task.is_leased_again else ()),
    }
    return Accepted(task, answer, stored, columns, version, is_vote)


def store(db: Session, accepted: Sequence[Accepted]) -> None:
    """Writes the answers and their tasks. Each must then take effect."""
    rows = [_submission_row(each.task, each.stored) for each in accepted]
    changes = [
        {"task_id": each.task.id, "submission_id": submission.id, **each.columns}
        for each, submission in zip(accepted, _INSERT_SUBMISSION.run_each(db, rows), strict=True)
    ]
    _UPDATE_AND_FREE_SLOT.run_each(db, changes)


def take_effect(db: Session, storage: Storage, accepted: Accepted) -> None:
    task, answer, state = accepted.task, accepted.answer, accepted.columns["state"]
    if state == "submitted":
        KINDS[task.kind].apply(db, storage, task, answer)
    elif takes_flag := KINDS[task.kind].takes_flag:
        takes_flag(db, task)
    if "flagged" in (state, task.state) or task.target_flags or _has_flag(answer):
        lifecycle.refresh_status(db, [task.item_id])


def skip_or_flag(
    db: Session,
    membership: Membership,
    task: TaskRow,
    flag_reason: str | None = None,
    *,
    version_seen: int | None = None,
) -> None:
    """Skips a locked task, or flags its whole item. Either frees its slot for someone else.

    Skipping does not take back an answer or a flag. On an answered task, it only discards the draft
    of a correction, and declines any targets for which the person was asked again.
    """
    _require_skippable(task, is_flag=bool(flag_reason))
    if task.is_leased_again and not flag_reason:
        declined = ballots.declined(task.ballots)
        _UPDATE_AND_FREE_SLOT.run(db, task_id=task.id, ballots=declined, leased_until=now())
        lifecycle.refresh_status(db, [task.item_id])
    if task.state == "submitted":
        if version_seen in (None, task.version):  # or else the correction is another tab's
            execute_core(db, _UPDATE, task_id=task.id, draft=None)
        return
    change: dict[str, object] = {"leased_until": now()}
    if flag_reason:
        change |= {"flag_reason": flag_reason, "is_flag_dismissed": False, **_as_flagged(task)}
        change |= dict.fromkeys(["submission_id", "ballots", "target_flags"])
    elif task.state != "flagged":
        change |= {"state": "skipped"}
    _UPDATE_AND_FREE_SLOT.run(db, task_id=task.id, **change)
    flag_counts = flag_reason and task.is_current and not membership.is_excluded
    if flag_reason and (takes_flag := KINDS[task.kind].takes_flag):
        takes_flag(db, task)
    elif flag_counts and task.item_state == "open" and membership.source == "image":
        lifecycle.sent_to_outlining(db, lifecycle.lock_item(db, task.item_id))
    else:
        lifecycle.refresh_status(db, [task.item_id])


def flag_target(
    db: Session, membership: Membership, task: TaskRow, target_id: int, flag: TargetFlag
) -> None:
    """Ends a locked task with a flag on one target, and no vote on any other. Its draft stays."""
    _require_skippable(task, is_flag=True)
    if target_id not in (target.id for target in task.targets):
        raise InvalidError(f"The task has no target {target_id}.")
    targets = [
        TargetAnswer(id=target.id, tips=[], flag=flag)
        if target.id == target_id
        else TargetAnswer(id=target.id, tips=[], abstains=True)
        for target in task.targets
    ]
    answer = checked_answer(membership, task, Answer(targets=targets), is_final=True)
    stored = answer.model_dump(mode="json")
    columns = _ballot_columns(membership, task, stored, declined=range(len(targets)))
    if columns["target_flags"] != task.target_flags:
        columns |= {"submission_id": _add_submission(db, task, stored), **_as_flagged(task)}
        _UPDATE_AND_FREE_SLOT.run(db, task_id=task.id, **columns)
        if takes_flag := KINDS[task.kind].takes_flag:
            takes_flag(db, task)
        lifecycle.refresh_status(db, [task.item_id])


def _require_skippable(task: TaskRow, *, is_flag: bool) -> None:
    if reason := KINDS[task.kind].cannot_skip:
        raise ConflictError(reason, task.kind)
    if is_flag and task.state == "submitted":
        raise ConflictError("You have answered this task already.", "answered")


def _as_flagged(task: TaskRow) -> dict[str, Any]:
    """A new version keeps another tab that still shows the task from answering over the flag."""
    version = task.version if task.state == "flagged" else task.version + 1
    return {"state": "flagged", "version": version}


def _has_flag(answer: Answer) -> bool:
    return any(target.flag for target in answer.targets)


def _state_after(task: TaskRow, answer: Answer) -> TaskState:
    """An answer that has no vote is no work done. It is a flag, or else a skip."""
    if not answer.targets or any(target.is_vote for target in answer.targets):
        return "submitted"
    if _has_flag(answer):
        return "flagged"
    if task.state in ("submitted", "flagged"):
        raise InvalidError("A correction must vote on a target, or flag one.")
    return "skipped"


def _ballot_columns(
    membership: Membership, task: TaskRow, answer: dict[str, Any], declined: Collection[int]
) -> dict[str, Any]:
    columns = ballots.columns_for(membership.structure, task.targets, answer["targets"], declined)
    if any(flag not in (task.target_flags or ()) for flag in columns["target_flags"] or ()):
        columns |= {"is_flag_dismissed": False, "leased_until": now()}  # which dates a flag
    return columns | {"flag_reason": None}


def _submission_row(task: TaskRow, answer: dict[str, Any]) -> dict[str, Any]:
    suggestions = [target.suggestion for target in task.targets]
    return {"task_id": task.id, "answer": answer, "suggestions": suggestions}


def _add_submission(db: Session, task: TaskRow, answer: dict[str, Any]) -> int:
    return int(_INSERT_SUBMISSION.first(db, **_submission_row(task, answer)).id)


def _keep_uncounted(
    db: Session, task: TaskRow, answer: dict[str, Any], error: ConflictError
) -> Receipt:
    if answer not in db.scalars(select(Submission.answer).filter_by(task_id=task.id)).all():
        _add_submission(db, task, answer)
    return Receipt(task.version, error)


def _next_version(task: TaskRow, version_seen: int | None) -> int:
    if version_seen not in (None, task.version):
        raise ConflictError("This task was changed in another tab or on another device.", "stale")
    return task.version + 1


def _no_slot_error() -> ConflictError:
    return ConflictError("Others took this item while you were away.", "full")


def _why_it_cannot_count(
    db: Session, membership: Membership, task: TaskRow
) -> ConflictError | None:
    """Any reason other than that the item has no free slot."""
    kind = KINDS[task.kind]
    if membership.is_excluded and not kind.is_for_managers:
        return ConflictError("A manager has taken you off this dataset's work.", "excluded")
    if task.has_seen_outcome:
        return ConflictError("You have seen the result, so it cannot be corrected.", "answered")
    return kind.why_closed(db, task)
