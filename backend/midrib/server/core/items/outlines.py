"""Checks and stores outlines, and declares the jobs in which a model proposes them."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.errors import InputError
from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Outline, Outlines, Proposal
from midrib.limits import check_target_count
from midrib.server.core.schemas import OutlineAnswer
from midrib.server.jobs.kinds import LONGEST, JobKind, Rank, Subject, subjects
from midrib.server.store.storage import Storage
from midrib.server.store.tables import OUTLINE, Item, Task


def check_shape(width: int, height: int, shape: Rle) -> int:
    """Refuses a shape of the wrong size. Returns its area."""
    if shape.size != (height, width):
        raise InputError(f"A shape's size is its item's: [{height}, {width}].")
    return sum(shape.runs()[1::2])


def check_outlines(
    width: int, height: int, outlines: Sequence[OutlineAnswer], *, is_final: bool
) -> None:
    check_target_count(len(outlines), width * height)
    for position, outline in enumerate(outlines):
        if not check_shape(width, height, outline.shape) and is_final:
            raise InputError(f"Outline {position} has no pixel. Leave it out.")
        if outline.drawn:
            check_shape(width, height, outline.drawn)


def store_outlines(storage: Storage, outlines: Sequence[OutlineAnswer | Proposal]) -> str:
    targets = [Outline.model_validate(outline, from_attributes=True) for outline in outlines]
    return storage.put(Outlines(targets=targets, marks_drawn=True).model_dump_json().encode())


def last_outline_task(db: Session, item_id: int) -> Task | None:
    answered = select(Task).filter_by(item_id=item_id, kind=OUTLINE, state="submitted")
    return db.scalar(answered.order_by(Task.revision.desc()).limit(1))


def reconsider_proposals(db: Session, dataset_id: int) -> None:
    """Looks at the stored proposals again, after the score that is accepted has changed."""
    waiting = select(Item.id).filter_by(dataset_id=dataset_id, state="outlining")
    ACCEPTANCE.add(db, subjects(db.scalars(waiting.where(Item.proposals.is_not(None)))))


def _note_failure(db: Session, item: Subject, reason: str) -> None:
    """The item does not fail, because a person can still outline it."""
    db.execute(update(Item).filter_by(id=item.id).values(proposals_failure=reason))


PROPOSALS = JobKind(
    "proposals",
    Subject,
    handler="midrib.server.core.item_jobs.proposals_job:propose_targets",
    queue="gpu",
    rank=Rank.BACKLOG,
    time_limit=LONGEST,
    on_failure=_note_failure,
)
ACCEPTANCE = JobKind(
    "acceptance",
    Subject,
    handler="midrib.server.core.item_jobs.acceptance_job:accept_proposals",
    rank=Rank.BACKLOG,
    on_failure=_note_failure,
)
