"""A task as its holder sees it, which includes nothing of anyone else's.

Its axes are most of it, so they go into the JSON as they are stored, unparsed.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic_core import to_json
from sqlalchemy.orm import Session

from midrib.formats.gt.scale import scale_of
from midrib.formats.stored.axis import read_axis
from midrib.server.core.access.permissions import Membership
from midrib.server.core.items.suggestions import suggested_choice
from midrib.server.core.items.targets import TargetRow, latest_decisions
from midrib.server.core.schemas import Answer
from midrib.server.core.tasks.answers import submitted_answer, why_lost
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.features.outlining.actions import gather_outlining
from midrib.server.store.storage import Storage
from midrib.server.store.tables import PHOTOGRAPHS, Item

# Gives a `TaskView` as JSON. It reads files, so it is called after the transaction has ended.
Rendering = Callable[[Storage], bytes]


def gather_task(
    db: Session, membership: Membership, task: TaskRow, *, is_lease: bool = False
) -> Rendering:
    targets = task.targets
    decided = latest_decisions(db, [own.id for own in targets]) if task.kind == "review" else {}
    openings = [
        decided[own.id].fields
        if own.id in decided
        else suggested_choice(db, own, persist=is_lease).fields
        for own in targets
    ]
    start = gather_outlining(db, task) if task.kind == "outline" else None
    standing = submitted = submitted_answer(db, task)
    if decided and task.is_current and task.item_state == "final":
        chosen = [{"id": own.id, **decided[own.id].fields} for own in targets]
        standing = Answer.model_validate({"targets": chosen}).model_dump(mode="json")
    facts = summary_of(membership, task) | {
        "structure": membership.structure,
        "labels": membership.labels,
        **scale_of(task, membership)._asdict(),
        "leased_until": task.leased_until,
        "version": task.version,
        "saved": task.draft or submitted,
        "standing": standing,
        "lost": None,
        "is_reviewed": False,
    }
    if not is_lease:
        item = db.get_one(Item, task.item_id)
        refusal = why_lost(db, membership, task, item)
        facts["lost"] = refusal and str(refusal)
        # Not for hidden gold, which always has a review and would be known by it.
        is_vote = task.kind == "prune" and task.state == "submitted" and task.is_current
        facts["is_reviewed"] = is_vote and item.is_reviewed

    def render(storage: Storage) -> bytes:
        shown = b",".join(map(partial(_render_target, storage), targets, openings))
        return with_json(facts | {"outlining": start and start(storage)}, targets=b"[%b]" % shown)

    return render


def summary_of(membership: Membership, task: TaskRow) -> dict[str, Any]:
    """A `TaskSummary`. Hidden gold passes for any other task."""
    item = {"name": task.name, "width": task.width, "height": task.height}
    return {
        "id": task.id,
        "kind": "prune" if task.kind == "gold" else task.kind,
        "item": item | {"is_photograph": membership.source in PHOTOGRAPHS},
        "state": task.state,
    }


def with_json(fields: dict[str, Any], **ready: bytes) -> bytes:
    """An object of those fields, and of further ones that are JSON already."""
    further = b"".join(b',"%b":%b' % (name.encode(), value) for name, value in ready.items())
    return b"%b%b}" % (to_json(fields)[:-1], further)


def _render_target(storage: Storage, target: TargetRow, suggestion: dict[str, Any]) -> bytes:
    axis = storage.read(target.axis)
    if (tips := _tips.get(target.axis)) is None:
        points = read_axis(axis).tip_points()
        tips = to_json([{"id": tip, "point": point} for tip, point in enumerate(points)])
        if len(_tips) >= _MOST_KEPT:
            _tips.clear()
        _tips[target.axis] = tips
    fields: dict[str, Any] = {
        "id": target.id,
        "label": target.label,
        "suggested": suggestion["tips"],
    }
    fields["markup"] = {name: own for name, own in suggestion.items() if name != "tips"}
    fields["doubts"] = target.network["doubts"] if target.network else []
    return with_json(fields, tips=tips, axis=axis)


# By axis. An item's voters are given it at about the same time.
_tips: dict[str, bytes] = {}
_MOST_KEPT = 256
