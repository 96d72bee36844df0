"""Deletes an account. Its row stays for the work that refers to it, and says nothing of anyone."""

import secrets

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from midrib.server.features.accounts.actions import ADMIN
from midrib.server.jobs.kinds import LONGEST, JobKind, Subject
from midrib.server.store.database import locking, now
from midrib.server.store.tables import Member, Token, User
from midrib.server.work.leases import end_leases
from midrib.server.work.refusals import ConflictError


class ErasureOrder(Subject, frozen=True):
    """Its id is the account's."""

    deletes_votes: bool


# Nobody can ask again, so it does not give up soon.
ERASURE = JobKind("erasure", ErasureOrder, queue="export", time_limit=LONGEST, attempts=100)


def erase(db: Session, user_id: int, *, deletes_votes: bool) -> None:
    """Who they were is gone at once. A job then goes through their work."""
    user = db.get_one(User, user_id, with_for_update={"key_share": True}, populate_existing=True)
    if user.username_key == ADMIN or user.is_simulated:
        raise ConflictError(f"The account {user.username!r} is part of the site, and stays.")
    user.username = user.username_key = f"erased-{secrets.token_hex(4)}"
    user.password_hash, user.created_at = None, now()
    user.is_admin, user.is_disabled, user.is_erased = False, True, True
    db.execute(delete(Token).filter_by(user_id=user.id))
    for member in db.scalars(locking(select(Member).filter_by(user_id=user.id))).all():
        end_leases(db, member)
    unknown = (
        "participant",
        "participant_key",
        "consented_at",
        "completion_code",
        "completion_url",
    )
    blank = {**dict.fromkeys(unknown), "consent": "", "invite_id": 0, "cap": None}
    blank |= {"is_excluded": True} if deletes_votes else {}  # so that no release has them meanwhile
    own = update(Member).filter_by(user_id=user.id)
    db.execute(own.values(**blank, created_at=now(), removed_at=now()))
    ERASURE.add(db, [ErasureOrder(id=user.id, deletes_votes=deletes_votes)])
