from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

ShownKind = Literal["outline", "prune", "training", "review"]
TaskKind = Literal[ShownKind, "gold"]
TaskState = Literal["open", "submitted", "skipped", "flagged"]

PLACED: tuple[TaskKind, ...] = ("outline", "prune")  # an item has only so many of these
WORK: tuple[TaskKind, ...] = (*PLACED, "gold")


class Task(BaseTable):
    """One person's turn at one revision of an item."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("item_id", "revision", "user_id", "kind"),
        # It has all that people's figures need, which reading the rows makes ten times as slow.
        Index(
            "ix_tasks_figures",
            *("dataset_id", "user_id", "state", "kind", "active_ms", "agreement", "is_carried"),
        ),
        Index(None, "holds_place"),  # without the time, so that renewing changes no index
        NEVER_REUSE_IDS,
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    revision: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[TaskKind] = mapped_column(Keyword)
    state: Mapped[TaskState] = mapped_column(Keyword, default="open")
    leased_until: Mapped[datetime]
    # Its item counts it among those at work. A lease that has ended loses this when next seen.
    holds_place: Mapped[bool] = mapped_column(default=False)
    submission_id: Mapped[int | None]  # the one that stands
    flag_reason: Mapped[str | None]
    is_flag_dismissed: Mapped[bool] = mapped_column(default=False)
    draft: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    # Rises with every draft and submission, so that a tab can tell when it is behind.
    version: Mapped[int] = mapped_column(default=0)
    has_seen_outcome: Mapped[bool] = mapped_column(server_default=false())
    is_carried: Mapped[bool] = mapped_column(server_default=false())  # over a mend: no new work
    # Of a review task: its item's version as its holder last saw it, and whether their draft is a
    # submission that was not applied, because that version had passed.
    item_version: Mapped[str | None]
    is_held_back: Mapped[bool] = mapped_column(server_default=false())
    # The review that scored it.
    gold_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"), index=True)
    voted_at: Mapped[datetime | None]  # first
    active_ms: Mapped[int | None]
    edits: Mapped[int | None]  # the tips that differ between the opening skeleton and the vote
    # Of the answer, with the gold or the decision; and of the opening skeleton, with the gold.
    agreement: Mapped[float | None]
    opening_agreement: Mapped[float | None]


class Submission(BaseTable):
    """Appended, never changed. `work.standing` says which of them are votes."""

    __tablename__ = "submissions"
    __table_args__ = (NEVER_REUSE_IDS,)

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), index=True)
    answer: Mapped[dict[str, Any]] = mapped_column(NullableJson)
    suggestion: Mapped[list[list[int] | None]] = mapped_column(
        "opening", NullableJson
    )  # for each target


class DeletedWork(BaseTable):
    """Sums over someone's answers to items that were deleted, for which they may yet be paid."""

    __tablename__ = "efforts"
    __table_args__ = (Index(None, "dataset_id", "user_id"),)

    dataset_id: Mapped[int]  # no foreign keys, which would lock the dataset and the account
    user_id: Mapped[int]
    kind: Mapped[TaskKind] = mapped_column(Keyword)
    answers: Mapped[int]
    active_ms: Mapped[int] = mapped_column(BigInteger)
    scores: Mapped[int]
    score_sum: Mapped[float]
