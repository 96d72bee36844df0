"""The job that goes through an erased account's work. Snapshots must know of it too."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.tables import Job


class ErasureOrder(Subject, frozen=True):
    """Its id is the account's."""

    deletes_votes: bool


# Nobody can ask again, so it does not give up soon.
ERASURE = JobKind(
    "erasure",
    ErasureOrder,
    handler="midrib.server.features.privacy.erasure_job:erase_work",
    queue="export",
    time_limit=LONGEST,
    attempts=100,
)


def users_losing_votes(db: Session) -> set[int]:
    """Erased accounts whose votes the job has yet to delete."""
    orders = map(ERASURE.payload_of, db.scalars(select(Job).filter_by(kind=ERASURE.name)))
    return {order.id for order in orders if order.deletes_votes}
