from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.database import Choice, Table

Role = Literal["manager", "annotator", "viewer"]
TrainingState = Literal["due", "passed", "failed", "waived"]


class Member(Table):
    """Never deleted, so that a pseudonym stays with its person."""

    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("dataset_id", "user_id"),)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    role: Mapped[Role] = mapped_column(Choice)
    removed_at: Mapped[datetime | None]  # they have no access, and their votes still count
    is_excluded: Mapped[bool] = mapped_column(default=False)  # their votes do not
    cap: Mapped[int | None]
    has_read_guidelines: Mapped[bool] = mapped_column(default=False)
    training: Mapped[TrainingState] = mapped_column(Choice, default="due")
    round_after: Mapped[int] = mapped_column(default=0)  # the last task of an earlier round
    study_group: Mapped[int | None]  # from 1
    bookmark: Mapped[int] = mapped_column(default=0)  # how far ahead of the others they are
