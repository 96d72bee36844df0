"""The tables of accounts and their sign-ins."""

from datetime import datetime

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import BaseTable


class User(BaseTable):
    __tablename__ = "users"

    username: Mapped[str]
    username_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_disabled: Mapped[bool] = mapped_column(default=False)
    # Code made this user's votes, and every page and export says so.
    is_simulated: Mapped[bool] = mapped_column(default=False)
    # The row stays, under a random name, for the work that refers to it.
    is_erased: Mapped[bool] = mapped_column(server_default=false())
    has_deleted_votes: Mapped[bool] = mapped_column(server_default=false())  # or a job is doing so


class Token(BaseTable):
    __tablename__ = "tokens"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    name: Mapped[str] = mapped_column(default="")
    expires_at: Mapped[datetime | None]
    created_by: Mapped[int | None]  # the manager or admin who made a link for someone else
    # A limited sign-in opens only this dataset, and perhaps only what was answered since then.
    dataset_id: Mapped[int | None]
    since: Mapped[datetime | None]


class FailedAttempt(BaseTable):
    __tablename__ = "failed_attempts"

    counter: Mapped[str] = mapped_column(index=True)  # a digest: people type passwords as names
