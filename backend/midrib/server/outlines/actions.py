from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from midrib.errors import InputError
from midrib.formats.outlines import Outline, Outlines, Proposals
from midrib.formats.rle import Rle
from midrib.limits import check_target_count
from midrib.server.datasets.tables import Dataset
from midrib.server.items.actions import targets_of
from midrib.server.items.tables import Item, Target
from midrib.server.jobs.presence import live_services
from midrib.server.jobs.tables import Job, add_job
from midrib.server.outlines.schemas import Assistance, OutlineAnswer, Outlining, ProposalProgress
from midrib.server.storage import Storage
from midrib.server.tasks.tables import Task


def check_shape(item: Item, shape: Rle) -> int:
    """Returns its area."""
    if shape.size != (item.height, item.width):
        raise InputError(f"A shape's size is its item's: [{item.height}, {item.width}].")
    return sum(shape.runs()[1::2])


def check_outlines(item: Item, outlines: Sequence[OutlineAnswer], *, is_final: bool) -> None:
    check_target_count(len(outlines), item.width * item.height)
    for position, outline in enumerate(outlines):
        if not check_shape(item, outline.shape) and is_final:
            raise InputError(f"Outline {position} has no pixel. Leave it out.")


def store_outlines(storage: Storage, outlines: Sequence[OutlineAnswer]) -> str:
    targets = [Outline(label=outline.label, shape=outline.shape) for outline in outlines]
    return storage.put(Outlines(targets=targets).model_dump_json().encode())


def gather_outlining(
    db: Session, task: Task, item: Item, dataset: Dataset
) -> Callable[[Storage], Outlining]:
    before = task.revision - 1
    flags = select(Task.flag_reason).filter_by(item_id=item.id, revision=before, state="flagged")
    reasons = [reason for reason in db.scalars(flags.order_by(Task.id)) if reason]
    targets = targets_of(db, item.id, before)
    return lambda storage: Outlining(
        outlines=_earlier_outlines(storage, item, targets) if before else [],
        reasons=reasons,
        leads_to_pruning=dataset.outliner_prunes,
    )


def _earlier_outlines(
    storage: Storage, item: Item, targets: Sequence[Target]
) -> list[OutlineAnswer]:
    if item.outlines:
        stored = Outlines.model_validate_json(storage.read(item.outlines)).targets
        return [OutlineAnswer(label=outline.label, shape=outline.shape) for outline in stored]
    # This loads numpy and Pillow, which the web process otherwise does without.
    from midrib.formats.pictures import read_shape

    return [
        OutlineAnswer(label=t.label[:120], shape=Rle.of(read_shape(storage.read(t.shape), "light")))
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
    for item_id in db.scalars(failed.values(proposals_failure=None).returning(Item.id)).all():
        db.execute(delete(Job).filter_by(kind="proposals", subject_id=item_id, state="failed"))
        add_job(db, "proposals", item_id)


def reconsider_proposals(db: Session, dataset: Dataset) -> None:
    """For when the score to accept has changed."""
    waiting = select(Item.id).filter_by(dataset_id=dataset.id, state="outlining")
    for item_id in db.scalars(waiting.where(Item.proposals.is_not(None))).all():
        add_job(db, "acceptance", item_id)
