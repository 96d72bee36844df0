from collections.abc import Callable, Container, Sequence

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Outline, Outlines, Proposals
from midrib.limits import MAX_LABEL_LENGTH
from midrib.server.core.access.identity import Identity
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.outlines import PROPOSALS
from midrib.server.core.items.targets import TargetRow, targets_of
from midrib.server.core.schemas import OutlineAnswer
from midrib.server.core.tasks.task_row import TaskRow, callers_task
from midrib.server.features.tasks.schemas import Assistance, Outlining, ProposalProgress
from midrib.server.jobs.kinds import subjects
from midrib.server.jobs.presence import live_services
from midrib.server.store.storage import Storage
from midrib.server.store.tables import Dataset, Item, Task


def gather_outlining(db: Session, task: TaskRow) -> Callable[[Storage], Outlining]:
    item = db.get_one(Item, task.item_id)
    before, dropped = item.revision_sent_back, item.dropped_targets or {}
    digest = None if item.repairs else item.outlines  # a manager's repairs are in the targets alone
    flags = select(Task.flag_reason).filter_by(item_id=item.id, revision=before, state="flagged")
    reasons = [reason for reason in db.scalars(flags.order_by(Task.id)) if reason]
    targets, leads = (
        targets_of(db, item.id, before),
        db.get_one(Dataset, item.dataset_id).outliner_prunes,
    )
    return lambda storage: Outlining(
        outlines=_earlier_outlines(storage, digest, dropped, targets) if before else [],
        reasons=reasons,
        leads_to_pruning=leads,
    )


def outlined_item(db: Session, user: Identity, task_id: int) -> Item:
    _, task = callers_task(db, user, task_id)
    if task.kind != "outline":
        raise ConflictError("That is not an outline task.")
    return db.get_one(Item, task.item_id)


def _earlier_outlines(
    storage: Storage, digest: str | None, dropped: Container[str], targets: Sequence[TargetRow]
) -> list[OutlineAnswer]:
    if digest:
        stored = Outlines.model_validate_json(storage.read(digest)).targets
        kept = [own for position, own in enumerate(stored) if str(position) not in dropped]
        # Its targets have the labels that a manager gave, unless they are from other outlines.
        labelled: Sequence[TargetRow | Outline] = targets if len(targets) == len(kept) else kept
        return [
            OutlineAnswer(label=named.label[:MAX_LABEL_LENGTH], shape=own.shape)
            for named, own in zip(labelled, kept, strict=True)
        ]
    # This loads numpy and Pillow, which the web process otherwise does without.
    from midrib.formats.files.pictures import decode_mask

    return [
        OutlineAnswer(
            label=t.label[:MAX_LABEL_LENGTH], shape=Rle.of(decode_mask(storage.read(t.shape)))
        )
        for t in targets
    ]


def view_assistance(db: Session, storage: Storage, item: Item) -> Assistance:
    alive = live_services(db)
    assistance = Assistance(
        state="failed" if item.proposals_failure else "waiting" if "gpu" in alive else "no_worker",
        failure=item.proposals_failure,
        proposals=[],
        can_click="clicks" in alive,
        can_preview="previews" in alive,
    )
    if item.proposals:
        assistance.state = "ready"
        assistance.proposals = Proposals.model_validate_json(storage.read(item.proposals)).proposals
    return assistance


def count_proposals(db: Session, dataset: Dataset) -> ProposalProgress:
    failure = Item.proposals_failure
    counts = select(func.count().filter(failure.is_(None)), func.count(failure), func.max(failure))
    waiting, failed, reason = db.execute(
        counts.where(
            Item.dataset_id == dataset.id, Item.state == "outlining", Item.proposals.is_(None)
        )
    ).one()
    has_worker = "gpu" in live_services(db)
    return ProposalProgress(waiting=waiting, failed=failed, failure=reason, has_worker=has_worker)


def retry_proposals(db: Session, which: ColumnElement[bool]) -> None:
    failed = update(Item).where(which, Item.proposals_failure.is_not(None))
    item_ids = db.scalars(failed.values(proposals_failure=None).returning(Item.id)).all()
    for item_id in sorted(item_ids):
        PROPOSALS.forget_failures(db, [item_id])
        PROPOSALS.add(db, subjects([item_id]))
