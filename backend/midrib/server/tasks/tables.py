from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.database import Choice, Json, Table

ShownKind = Literal["outline", "prune", "training", "review"]
TaskKind = Literal[ShownKind, "gold"]
TaskState = Literal["open", "submitted", "skipped", "flagged"]

PLACED: tuple[TaskKind, ...] = ("outline", "prune")  # an item has only so many of these
WORK: tuple[TaskKind, ...] = (*PLACED, "gold")


class Task(Table):
    """An open task holds a place on its item until its lease ends, and a submitted one for good."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("item_id", "revision", "user_id", "kind"),
        Index(None, "dataset_id", "state", "user_id", "kind", "active_ms"),
        Index(None, "dataset_id", "voted_at", "edits"),
    )

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"))
    revision: Mapped[int]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[TaskKind] = mapped_column(Choice)
    state: Mapped[TaskState] = mapped_column(Choice, default="open")
    leased_until: Mapped[datetime]
    submission_id: Mapped[int | None]  # the one that stands
    flag_reason: Mapped[str | None]
    draft: Mapped[dict[str, Any] | None] = mapped_column(Json)
    # Rises with every draft and submission, so that a tab can tell when it is behind.
    version: Mapped[int] = mapped_column(default=0)
    gold_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id"))  # what scores it
    voted_at: Mapped[datetime | None]
    active_ms: Mapped[int | None]
    edits: Mapped[int | None]  # the tips that differ between the opening skeleton and the vote
    # Of the answer, with the gold or the decision; and of the opening skeleton, with the gold.
    agreement: Mapped[float | None]
    opening_agreement: Mapped[float | None]

    @property
    def shown_kind(self) -> ShownKind:
        return "prune" if self.kind == "gold" else self.kind

    @property
    def takes_a_place(self) -> bool:
        return self.kind in PLACED


class Submission(Table):
    """Never deleted. One that is corrected, too late or for an old axis does not count.

    Nor does one by someone who is excluded, or to any task but a prune task.
    """

    __tablename__ = "submissions"
    __table_args__ = (
        Index(
            "uq_submissions_one_vote",
            "task_id",
            unique=True,
            sqlite_where=text("counts"),
            postgresql_where=text("counts"),
        ),
    )

    task_id: Mapped[int] = mapped_column(ForeignKey("tasks.id"), index=True)
    counts: Mapped[bool]
    answer: Mapped[dict[str, Any]] = mapped_column(Json)
    opening: Mapped[list[list[int] | None]] = mapped_column(Json)  # for each target
