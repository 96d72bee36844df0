"""Limits failed attempts at passwords and invite codes.

They are counted in the database, which all processes share.
"""

import hashlib
import math
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from midrib.server.core.errors import TooManyError
from midrib.server.store.database import now
from midrib.server.store.tables import FailedAttempt

WINDOW = timedelta(minutes=10)

FailureLimits = dict[str, int]  # the failures that each counter allows in the window


def password_limits(username_key: str, address: str) -> FailureLimits:
    """The limits are loose for an address, which a classroom shares.

    They are also loose for an account, so that one guesser cannot lock its owner out.
    """
    return {
        _counter("account at address", username_key, address): 10,
        _counter("account", username_key): 50,
        _counter("address", address): 200,
    }


def invite_limits(address: str) -> FailureLimits:
    return {_counter("invites", address): 20}


def enforce_limits(db: Session, limits: FailureLimits) -> None:
    recent = select(FailedAttempt.created_at).where(FailedAttempt.created_at > now() - WINDOW)
    recent = recent.order_by(FailedAttempt.created_at.desc())
    spent_since = [
        moment
        for counter, allowed in limits.items()
        if (moment := db.scalar(recent.filter_by(counter=counter).offset(allowed - 1).limit(1)))
    ]
    if spent_since:
        seconds = math.ceil((max(spent_since) + WINDOW - now()).total_seconds())
        wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 60 else "a minute"
        raise TooManyError(f"Too many attempts have failed. Try again in {wait}.", max(seconds, 1))


def count_failure(db: Session, limits: FailureLimits) -> None:
    db.execute(delete(FailedAttempt).where(FailedAttempt.created_at < now() - WINDOW))
    db.add_all(FailedAttempt(counter=counter) for counter in limits)


def _counter(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
