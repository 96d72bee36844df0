from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Foreground, Holes, Source
from midrib.server.database import Choice, Table

Role = Literal["manager", "annotator"]


class Dataset(Table):
    __tablename__ = "datasets"

    name: Mapped[str]
    source: Mapped[Source] = mapped_column(Choice)
    votes_needed: Mapped[int]
    extra_tips: Mapped[int]
    holes: Mapped[Holes | None] = mapped_column(Choice)
    foreground: Mapped[Foreground] = mapped_column(Choice)
    guidelines: Mapped[str]
    accept_score: Mapped[float | None]
    outliner_prunes: Mapped[bool]

    @property
    def shows_photographs(self) -> bool:
        return self.source in ("image", "image_and_shape", "object")


class Member(Table):
    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("dataset_id", "user_id"),)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    role: Mapped[Role] = mapped_column(Choice)


class Invite(Table):
    __tablename__ = "invites"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    digest: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(Choice)
    expires_at: Mapped[datetime]
