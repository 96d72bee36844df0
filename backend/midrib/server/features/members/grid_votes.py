"""Withdraws a person's grid votes: they stop counting, and their items open for new ones.

The pages call this "Ask again".
"""

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session, aliased

from midrib.server.core.items import lifecycle
from midrib.server.core.items.deletion import delete_tasks
from midrib.server.core.items.status import IS_CURRENT_TASK
from midrib.server.core.tasks.check_record import set_moved
from midrib.server.core.tasks.past_work import keep_work_totals
from midrib.server.features.members.jobs import WITHDRAWAL, GridVotes
from midrib.server.features.members.schemas import GridVoteCount
from midrib.server.store.database import execute_core, now
from midrib.server.store.tables import PRUNE, WITHDRAWN, Item, Member, Submission, Task


def count_grid_votes(db: Session, member: Member) -> GridVoteCount:
    counts = select(func.count(), func.count().filter(Item.is_reviewed))
    counts = counts.join_from(Task, Item, IS_CURRENT_TASK).where(_is_among(_votes_of(member)))
    votes, reviewed = db.execute(counts).one()
    return GridVoteCount(votes=votes, reviewed=reviewed)


def withdraw(db: Session, member: Member) -> None:
    """The person is moved too, so that any new vote of theirs comes from the editor.

    It withdraws one chunk at once, and leaves the rest to a job.
    """
    if member.role == "annotator":
        set_moved(member, True)
    if rest := withdraw_chunk(db, _votes_of(member)):
        WITHDRAWAL.add(db, [rest], total=count_items(db, rest))


def count_items(db: Session, votes: GridVotes) -> int:
    return db.scalar(select(func.count(Task.item_id.distinct())).where(_is_among(votes))) or 0


def withdraw_chunk(db: Session, votes: GridVotes) -> GridVotes | None:
    """Returns the rest, if there are more. Earlier revisions are included, as they can return."""
    items = select(Task.item_id).where(_is_among(votes)).distinct().order_by(Task.item_id)
    item_ids = db.scalars(items.limit(lifecycle.SMALL_CHUNK + 1)).all()
    chunk = item_ids[: lifecycle.SMALL_CHUNK]
    lifecycle.lock_items(db, chunk)
    is_in_chunk = _is_among(votes) & Task.item_id.in_(chunk)
    _absorb_earlier_withdrawals(db, is_in_chunk)
    change = update(Task).where(is_in_chunk).values(kind=WITHDRAWN, draft=None, agreement=None)
    execute_core(db, change.values(holds_slot=False, is_asked_again=False, unasked=None))
    lifecycle.refresh_status(db, chunk)
    return votes.model_copy(update={"after": chunk[-1]}) if len(item_ids) > len(chunk) else None


def _absorb_earlier_withdrawals(db: Session, is_chosen: ColumnElement[bool]) -> None:
    """A person has one task of a kind on a revision. The new takes over the old one's answers."""
    earlier = aliased(Task)
    is_same_turn = (earlier.item_id == Task.item_id) & (earlier.revision == Task.revision)
    is_same_turn &= (earlier.user_id == Task.user_id) & (earlier.kind == WITHDRAWN)
    pairs = select(earlier.id, Task.id).join_from(Task, earlier, is_same_turn).where(is_chosen)
    if successors := dict(db.execute(pairs).all()):
        for old, new in successors.items():
            execute_core(db, update(Submission).filter_by(task_id=old).values(task_id=new))
        keep_work_totals(db, Task.id.in_(successors))
        delete_tasks(db, Task.id.in_(successors))


def _votes_of(member: Member) -> GridVotes:
    return GridVotes(id=member.dataset_id, user_id=member.user_id, until=now())


def _is_among(votes: GridVotes) -> ColumnElement[bool]:
    is_theirs = (Task.dataset_id == votes.id) & (Task.user_id == votes.user_id)
    is_grid_vote = (Task.state == "submitted") & (Task.kind == PRUNE) & (Task.made_in == "grid")
    return is_theirs & is_grid_vote & (Task.voted_at <= votes.until) & (Task.item_id > votes.after)
