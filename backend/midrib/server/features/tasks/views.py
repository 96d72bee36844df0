"""Builds a task as its holder sees it, which includes nothing of anyone else's work."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydantic_core import to_json
from sqlalchemy.orm import Session

from midrib.formats.stored.axis import read_axis
from midrib.server.core.access.permissions import Membership
from midrib.server.core.fixing.own_fixes import can_fix, fixes_of
from midrib.server.core.items.guidance import ghosts_beside
from midrib.server.core.items.scales import scale_of
from midrib.server.core.items.suggestions import guided_suggestion
from midrib.server.core.items.targets import TargetRow
from midrib.server.core.schemas import Markup, TargetAnswer
from midrib.server.core.tasks.answer_schemas import read_saved
from midrib.server.core.tasks.answers import submitted_answer, why_lost
from midrib.server.core.tasks.kinds import KINDS, Answer
from midrib.server.core.tasks.reservation import correctable_outline
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.features.tasks.schemas import TaskItem, TaskTarget, TaskView
from midrib.server.store.storage import Storage
from midrib.server.store.tables import PHOTOGRAPHS, PRUNE, Item
from midrib.server.web.json_splicing import splice_json

# It gives a `TaskView` as JSON. It reads files, so it is called after the transaction has ended.
PendingView = Callable[[Storage], bytes]


def prepare_view(
    db: Session, membership: Membership, task: TaskRow, *, is_lease: bool = False
) -> PendingView:
    """Reads all that the view needs from the database. A lease also stores the suggestions."""
    kind_view = KINDS[task.kind].view(db, task)
    starts = [
        _start_of(db, target, kind_view.starts_from.get(target.id), is_lease=is_lease)
        | {"is_asked": position not in (task.unasked or ())}
        for position, target in enumerate(task.targets)
    ]
    submitted, in_force = submitted_answer(db, task), kind_view.answer_in_force
    saved = read_saved(task.draft) if task.draft else submitted
    fields = summary_of(membership, task) | {
        "structure": membership.structure,
        "labels": membership.labels,
        "strands_cross": membership.strands_cross,
        **scale_of(task, membership).scale._asdict(),
        "leased_until": task.leased_until,
        "version": task.version,
        "saved": saved,
        "can_fix": can_fix(membership, task),
        "fixes": fixes_of(db, task),
        "standing": Answer.model_validate(in_force) if in_force else submitted,
    }
    if task.kind == PRUNE and membership.structure != "shape" and membership.source in PHOTOGRAPHS:
        fields["outline_task_id"] = correctable_outline(db, task.item_id, task.user_id)
    if task.is_leased_again and saved:
        fields |= {"state": "open", "saved": _without_abstentions(saved, starts)}
    if fields["state"] in ("open", "flagged") and not in_force:
        fields["standing"] = None
    if not is_lease:
        item = db.get_one(Item, task.item_id)
        error = why_lost(db, membership, task, item)
        fields["lost"] = error and str(error)
        # Hidden gold is no vote. It always has a review, which would give it away.
        fields["is_reviewed"] = task.is_current_vote and item.is_reviewed

    def finish(storage: Storage) -> bytes:
        pairs = zip(task.targets, starts, strict=True)
        targets = b",".join(_target_json(storage, target, start) for target, start in pairs)
        kind_fields = dict(kind_view.fields(storage)) if kind_view.fields else {}
        return splice_json(TaskView, fields | kind_fields, targets=b"[%b]" % targets)

    return finish


def summary_of(membership: Membership, task: TaskRow) -> dict[str, Any]:
    """The fields of a `TaskSummary`."""
    is_photograph = membership.source in PHOTOGRAPHS
    item = TaskItem(
        name=task.name, is_photograph=is_photograph, width=task.width, height=task.height
    )
    shown_kind = KINDS[task.kind].shown_as or task.kind
    return {"id": task.id, "kind": shown_kind, "item": item, "state": task.state}


def _start_of(
    db: Session, target: TargetRow, given: dict[str, Any] | None, *, is_lease: bool
) -> dict[str, Any]:
    """The skeleton that it opens with, and its guidance. `given` replaces the suggestion."""
    tips, guidance = guided_suggestion(db, target, persist=is_lease and not given)
    if not given:
        return {**target.with_suggested_markup(sorted(tips)).fields, **guidance}
    ghosts = [] if target.network else ghosts_beside(given["tips"], tips, guidance["ghosts"])
    return {**given, **guidance, "ghosts": ghosts}


def _without_abstentions(saved: Answer, starts: list[dict[str, Any]]) -> Answer:
    """For a task that is asked again: its earlier answer, with a skeleton on each asked target."""
    for position, (target, start) in enumerate(zip(saved.targets, starts, strict=True)):
        if target.abstains and start["is_asked"]:
            skeleton = target.model_dump(exclude={"abstains"}) if target.tips else start
            saved.targets[position] = TargetAnswer.model_validate(skeleton | {"id": target.id})
    return saved


def _target_json(storage: Storage, target: TargetRow, start: dict[str, Any]) -> bytes:
    """The editor reads every version of a stored axis, so the axis is sent as it is stored."""
    fields = {
        "id": target.id,
        "label": target.label,
        "suggested": start["tips"],
        "ghosts": start["ghosts"],
        "needs_editor": start["needs_editor"],
        "is_asked": start["is_asked"],
        "markup": Markup.model_validate(start),
        "doubts": target.network["doubts"] if target.network else [],
        "drawn": target.network.get("drawn", []) if target.network else [],
    }
    tips = _tips_json(storage, target.axis)
    return splice_json(TaskTarget, fields, tips=tips, axis=storage.read(target.axis))


@lru_cache(maxsize=1024)
def _tips_json(storage: Storage, axis_digest: str) -> bytes:
    """A list of `Tip`. An axis never changes, and its voters come within a few batches."""
    points = read_axis(storage.read(axis_digest)).tip_points()
    return to_json([{"id": tip, "point": point} for tip, point in enumerate(points)])
