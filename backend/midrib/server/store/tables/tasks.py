"""The tables of tasks and their answers."""

from datetime import datetime
from typing import Any, Final, Literal, TypedDict

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import MadeIn
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

TaskState = Literal["open", "submitted", "skipped", "flagged"]
# What an outliner had to begin with. `model` is the dataset's own, and `earlier` an outline that
# was sent back.
StartedFrom = Literal["nothing", "filter", "general", "model", "upload", "earlier"]
WITHDRAWN: Final = "withdrawn"  # the kind that a vote gets when a manager asks for it again


class SpoiledTarget(TypedDict):
    """The one target of an attention check, as it is shown."""

    id: int
    tips: list[int]
    ghosts: list[int]
    mends: list[int]  # an answer that has any of these tips passes


class Task(BaseTable):
    """One person's turn at one revision of an item."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("item_id", "revision", "user_id", "kind"),
        # It covers the query for members' figures, which takes ten times as long without it.
        Index(
            "ix_tasks_figures",
            *("dataset_id", "user_id", "state", "kind", "active_ms", "agreement", "is_carried"),
        ),
        Index(None, "holds_place"),  # without the time, so that renewing changes no index
        Index(
            "ix_tasks_corrected",
            "dataset_id",
            sqlite_where=text("corrections IS NOT NULL"),
            postgresql_where=text("corrections IS NOT NULL"),
        ),
        NEVER_REUSE_IDS,
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    revision: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[str] = mapped_column(Keyword)  # see `core.tasks.kinds`
    state: Mapped[TaskState] = mapped_column(Keyword, default="open")
    leased_until: Mapped[datetime]
    # After the lease has expired, this stays true until the item's status is next refreshed.
    holds_slot: Mapped[bool] = mapped_column("holds_place", default=False)
    submission_id: Mapped[int | None]  # the latest submission that was accepted
    ballots: Mapped[str | None]  # of that submission: see `core.items.voting.ballots`
    flag_reason: Mapped[str | None]  # of a flag on the whole item
    # The flags in that submission, each with its `target_id`, `reason` and `point`.
    target_flags: Mapped[list[dict[str, Any]] | None] = mapped_column(NullableJson)
    is_flag_dismissed: Mapped[bool] = mapped_column(default=False)
    # These two follow from its item's status: see `core.items.voting.asking`.
    unasked: Mapped[list[int] | None] = mapped_column(NullableJson)
    is_asked_again: Mapped[bool] = mapped_column(server_default=false())
    draft: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    # The digest of the proposals that it keeps though its item has newer ones. Empty for none.
    kept_proposals: Mapped[str | None]
    # Rises with every draft and submission, so that a tab can tell when it is behind.
    version: Mapped[int] = mapped_column(default=0)
    spoiled: Mapped[SpoiledTarget | None] = mapped_column(NullableJson)  # of an attention check
    has_seen_outcome: Mapped[bool] = mapped_column(server_default=false())
    # Its answer was transferred from an earlier revision, so it is not counted as new work.
    is_carried: Mapped[bool] = mapped_column(server_default=false())
    # A review task keeps its item's version as the holder last saw it. If that version has passed
    # when they submit, the answer is held back as the draft.
    item_version: Mapped[str | None]
    is_held_back: Mapped[bool] = mapped_column(server_default=false())
    # The review that scored it.
    gold_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"), index=True)
    voted_at: Mapped[datetime | None]  # the time of the first vote, not of a correction
    made_in: Mapped[MadeIn] = mapped_column(Keyword, server_default="editor")  # its latest answer
    active_ms: Mapped[int | None]
    edits: Mapped[int | None]  # the tips that differ between the suggestion and the answer
    agreement: Mapped[float | None]  # with the gold or the decision; 1 for a check that was passed
    # The agreement of the suggestion with the gold.
    suggestion_agreement: Mapped[float | None] = mapped_column("opening_agreement")
    # Of a submitted outline:
    corrections: Mapped[int | None]  # the edits that stand in it, if its sender counted them
    started_from: Mapped[StartedFrom | None] = mapped_column(Keyword)


class Submission(BaseTable):
    """An answer as it was sent. It never changes. `core.items.status` says which are votes."""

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
    kind: Mapped[str] = mapped_column(Keyword)  # see `core.tasks.kinds`
    answers: Mapped[int]
    active_ms: Mapped[int] = mapped_column(BigInteger)
    scores: Mapped[int]
    score_sum: Mapped[float]
