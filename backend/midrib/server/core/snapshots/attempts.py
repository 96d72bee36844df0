"""Lets a job that works from a snapshot start again if items or votes are deleted meanwhile."""

import time
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError
from types import TracebackType

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.items.deletion import sweep_soon
from midrib.server.core.items.voting.decision_rules import quorum_of
from midrib.server.core.members.erasure import users_losing_votes
from midrib.server.core.snapshots.snapshot import Snapshot, SnapshotItem
from midrib.server.site import Site
from midrib.server.store.database import execute_core
from midrib.server.store.tables import Item, Member, Submission, Task, User

_PAGE = 2000
_CHECK_SECONDS = 0.25


class _OutdatedError(Exception):
    """The attempt has used an item or a vote that has been deleted since."""


class Attempt:
    """A `with` block that swallows its error if a deletion caused it. See `attempts`."""

    def __init__(self, site: Site, snapshot: Snapshot) -> None:
        self._site, self._checked_at = site, time.monotonic()
        self.has_succeeded = False
        with site.database.snapshot() as connection, Session(connection) as db:
            self._erased = _erased_members(db, snapshot.dataset_id)
            self.snapshot = _without_deleted(db, snapshot)

    def __enter__(self) -> Snapshot:
        return self.snapshot

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        self.has_succeeded = error is None
        if not isinstance(error, Exception) or isinstance(error, CancelledError):
            return False
        # A deletion shows in many ways: a missing row, or a file that has been swept.
        return isinstance(error, _OutdatedError) or self._is_outdated()

    def check_deletions(self) -> None:
        """End the attempt if any item or vote of its snapshot is gone."""
        if self._is_outdated():
            raise _OutdatedError

    def check_erasures(self, db: Session) -> None:
        """End the attempt if a member has erased their account since it began.

        This check is cheap.
        """
        if _erased_members(db, self.snapshot.dataset_id) - self._erased:
            raise _OutdatedError

    def check_erasures_if_due(self) -> None:
        if time.monotonic() - self._checked_at > _CHECK_SECONDS:
            with self._site.read() as db:
                self.check_erasures(db)
            self._checked_at = time.monotonic()

    def _is_outdated(self) -> bool:
        with self._site.database.snapshot() as connection, Session(connection) as db:
            return _without_deleted(db, self.snapshot).items != self.snapshot.items


def attempts(site: Site, snapshot: Snapshot) -> Iterator[Attempt]:
    """Yield attempts until one succeeds. Each has the snapshot less all that is deleted by then."""
    while True:
        yield (attempt := Attempt(site, snapshot))
        if attempt.has_succeeded:
            return
        with site.write() as db:  # the attempt may have stored deleted data again after the sweep
            sweep_soon(db)
        snapshot = attempt.snapshot


def existing_items(db: Session, item_ids: list[int]) -> set[int]:
    pages = (item_ids[start : start + _PAGE] for start in range(0, len(item_ids), _PAGE))
    return {
        item_id
        for page in pages
        for item_id in db.scalars(select(Item.id).where(Item.id.in_(page)))
    }


def _erased_members(db: Session, dataset_id: int) -> set[int]:
    members = select(User.id).join(Member, Member.user_id == User.id)
    return set(db.scalars(members.where(Member.dataset_id == dataset_id, User.is_erased)))


def _without_deleted(db: Session, snapshot: Snapshot) -> Snapshot:
    present = existing_items(db, [item.id for item in snapshot.items])
    kept_submissions = _kept_submissions(db, snapshot.items)
    items, left_out = [], {why: list(names) for why, names in snapshot.left_out.items()}
    for item in snapshot.items:
        if item.id not in present:
            left_out.setdefault("deleted", []).append(item.name)
        elif kept_submissions.issuperset((*item.case.votes, *item.submissions)):
            items.append(item)
        elif quorum_of((rest := _with_only(item, kept_submissions)).case, None).decision_key:
            items.append(rest)
        else:
            left_out.setdefault("votes", []).append(item.name)
    return snapshot.model_copy(update={"items": items, "left_out": left_out})


def _kept_submissions(db: Session, items: list[SnapshotItem]) -> set[int]:
    """Return those that still exist, less those that a pending erasure job will delete."""
    erased_users = users_losing_votes(db)
    ids = [submission for item in items for submission in {*item.case.votes, *item.submissions}]
    authors = select(Submission.id, Task.user_id).join(Task, Submission.task_id == Task.id)
    return {
        submission
        for start in range(0, len(ids), _PAGE)
        for submission, user in execute_core(
            db, authors.where(Submission.id.in_(ids[start : start + _PAGE]))
        )
        if user not in erased_users
    }


def _with_only(item: SnapshotItem, kept: Collection[int]) -> SnapshotItem:
    case = item.case.with_only(kept)
    submissions = [submission for submission in item.submissions if submission in kept]
    unknown = {"first_agreements": None, "is_known_tree": False}
    return item.model_copy(update={"case": case, "submissions": submissions, **unknown})
