"""An outline task: a volunteer outlines the objects in a photograph, which become its targets."""

from collections.abc import Container, Sequence
from typing import Any

from pydantic import Field
from sqlalchemy import exists, select, true
from sqlalchemy.orm import Session, aliased

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Outline, read_outlines
from midrib.limits import MAX_LABEL_LENGTH, MAX_TARGETS
from midrib.server.core.access.permissions import Membership
from midrib.server.core.dataset_model.corrections import record_corrections
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.fields import Count, Schema
from midrib.server.core.items import lifecycle
from midrib.server.core.items.flags import flag_reasons
from midrib.server.core.items.outlines import check_outlines, store_outlines
from midrib.server.core.items.replacements import IS_REPLACED_SINCE
from midrib.server.core.items.targets import TargetRow, targets_of
from midrib.server.core.schemas import OutlineAnswer
from midrib.server.core.tasks.kind_spec import KindSpec, KindView, Slot, error_if_shape_changed
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, Dataset, Item, Task

_later = aliased(Task)
_IS_OUTLINED_AGAIN = exists().where(
    _later.item_id == Task.item_id,
    _later.revision > Task.revision,
    _later.kind == OUTLINE,
    _later.state == "submitted",
)
# A corrected outline voids every vote, and all that a manager has done with the targets. So it is
# taken only while there is none of either.
_IS_CORRECTABLE = (
    (Item.state != "outlining")
    & (Item.votes == 0)
    & ~Item.is_reviewed
    & Item.repairs.is_(None)
    & Item.dropped_targets.is_(None)
    & Item.target_labels.is_(None)
    & ~_IS_OUTLINED_AGAIN
    & ~IS_REPLACED_SINCE
)


class OutlinesAnswer(Schema):
    outlines: list[OutlineAnswer] | None = Field(
        default=None, description="For an outline task. An empty list says that it has no target."
    )
    dropped_proposals: list[Count] = Field(default_factory=list, max_length=MAX_TARGETS)
    corrections: Count | None = Field(
        default=None,
        exclude_if=lambda count: count is None,
        description="For an outline task, the number of edits that stand in the answer.",
    )
    from_filter: bool = Field(
        default_factory=bool,
        exclude_if=lambda value: not value,
        description="Whether the outlines began as the ridge filter's proposal.",
    )


class Outlining(Schema):
    """What an outline task starts from."""

    outlines: list[OutlineAnswer] = Field(description="The earlier ones, if it was sent back.")
    reasons: list[str] = Field(description="Why the item was sent back.")
    leads_to_pruning: bool = Field(description="Whether its holder goes on to prune this item.")


class OutlineViewFields(Schema):
    outlining: Outlining | None = None


def _check(
    membership: Membership, task: TaskRow, answer: OutlinesAnswer, is_final: bool
) -> dict[str, Any]:
    if answer.outlines is None:
        raise InvalidError("This is an outline task. Send `outlines`, which may be empty.")
    check_outlines(task.width, task.height, answer.outlines, is_final=is_final)
    return {}


def _make_targets(db: Session, storage: Storage, task: TaskRow, answer: OutlinesAnswer) -> None:
    count, from_filter = answer.corrections, answer.from_filter
    record_corrections(db, storage, task.id, task.revision, count=count, from_filter=from_filter)
    lifecycle.outlined(db, task.item_id, store_outlines(storage, answer.outlines or []))


def _why_closed(db: Session, task: TaskRow) -> ConflictError | None:
    """Submitting an outline starts a new revision, so a correction has a rule of its own."""
    if task.state != "submitted":
        return error_if_shape_changed(db, task)
    correctable = select(Task.id).join(Item).where(Task.id == task.id, _IS_CORRECTABLE)
    if db.scalar(correctable) is None:
        return ConflictError(
            "Your outline can no longer be changed, because work on its item has gone on.",
            "changed",
        )
    return None


def _view(db: Session, task: TaskRow) -> KindView:
    item = db.get_one(Item, task.item_id)
    sent_back, dropped = item.revision_sent_back, item.dropped_targets or {}
    digest = None if item.repairs else item.outlines  # only the targets have a manager's repairs
    dataset = db.get_one(Dataset, item.dataset_id)
    is_network_by_hand = dataset.structure != "shape" and not item.is_outlined_by_model
    reasons = flag_reasons(db, item.id, sent_back)
    targets = targets_of(db, item.id, sent_back)
    leads_to_pruning = dataset.outliner_prunes

    def fields(storage: Storage) -> OutlineViewFields:
        outlines = (
            _earlier_outlines(storage, digest, dropped, targets, is_network_by_hand)
            if sent_back
            else []
        )
        start = Outlining(outlines=outlines, reasons=reasons, leads_to_pruning=leads_to_pruning)
        return OutlineViewFields(outlining=start)

    return KindView(fields=fields)


def _earlier_outlines(
    storage: Storage,
    digest: str | None,
    dropped: Container[str],
    targets: Sequence[TargetRow],
    is_network_by_hand: bool,
) -> list[OutlineAnswer]:
    """The outlines that are stored under `digest`, or else the shapes of the targets."""
    if digest:
        stored = read_outlines(storage.read(digest))
        is_all_drawn = is_network_by_hand and not stored.marks_drawn
        kept = [
            outline
            for position, outline in enumerate(stored.targets)
            if str(position) not in dropped
        ]
        # The targets have the labels that a manager gave, unless they come from other outlines.
        labelled: Sequence[TargetRow | Outline] = targets if len(targets) == len(kept) else kept
        return [
            OutlineAnswer(
                label=source.label[:MAX_LABEL_LENGTH],
                shape=outline.shape,
                drawn=outline.shape if is_all_drawn else outline.drawn,
            )
            for source, outline in zip(labelled, kept, strict=True)
        ]
    # This loads numpy and Pillow, which the web process otherwise does without.
    from midrib.formats.files.pictures import decode_mask

    return [
        OutlineAnswer(
            label=target.label[:MAX_LABEL_LENGTH],
            shape=Rle.of(decode_mask(storage.read(target.shape))),
            drawn=Rle.of(decode_mask(storage.read(target.drawn))) if target.drawn else None,
        )
        for target in targets
    ]


KIND = KindSpec(
    name=OUTLINE,
    # An item has one slot for its outline, and wants the answer of whoever holds it.
    slot=Slot(
        is_free=lambda item: item.stored.offer == OUTLINE,
        is_wanted=lambda item: True,
        wanted_items=true(),
    ),
    counts_as_work=True,
    handout=None,
    answer=OutlinesAnswer,
    check=_check,
    apply=_make_targets,
    view=_view,
    why_closed=_why_closed,
    correctable_later=_IS_CORRECTABLE,
)
