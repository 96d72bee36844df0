"""The review that an answer to a gold item is scored against, and the job that scores it."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from midrib.server.jobs.kinds import JobKind, Rank, Subject, subjects
from midrib.server.store.tables import Review, Task


def gold_review(db: Session, item_id: int, revision: int) -> Review:
    """The latest review of a revision that is gold, or once was."""
    reviews = select(Review).filter_by(item_id=item_id, revision=revision)
    return db.scalars(reviews.order_by(Review.id.desc()).limit(1)).one()


def score_again(db: Session, item_id: int, revision: int) -> None:
    """Scores a locked item's answers against its new review.

    An answer that has no score yet has a job already, which will notice the new review.
    """
    answered = select(Task.id).filter_by(item_id=item_id, revision=revision, state="submitted")
    scored = db.scalars(answered.where(Task.gold_id.is_not(None)))
    SCORING.add(db, subjects(scored), rank=Rank.NORMAL)


def _offer_again(db: Session, task: Subject, _reason: str) -> None:
    """Reopens a task that could not be scored. Answering it again starts a new job."""
    db.execute(update(Task).filter_by(id=task.id, agreement=None).values(state="open"))


SCORING = JobKind(
    "scoring",
    Subject,
    handler="midrib.server.core.tasks.scoring_job:score_task",
    rank=Rank.URGENT,
    on_failure=_offer_again,
)
