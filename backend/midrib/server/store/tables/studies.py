"""The tables of preference studies."""

from typing import Literal

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import BaseTable, Keyword

StudyContext = Literal["shape", "object", "image"]


class StudySession(BaseTable):
    """One person's part in one round. It keeps the group that they were in as it began."""

    __tablename__ = "sittings"
    __table_args__ = (UniqueConstraint("member_id", "round"),)

    member_id: Mapped[int] = mapped_column(ForeignKey("members.id"))
    round: Mapped[int]
    group: Mapped[int]
    context: Mapped[StudyContext] = mapped_column(Keyword)
    number: Mapped[int | None]  # the person's in that group, from their first pick on


class Pick(BaseTable):
    """The skeleton that a person preferred for one target in a study. It is never a vote."""

    __tablename__ = "picks"
    __table_args__ = (UniqueConstraint("sitting_id", "target_id"),)

    sitting_id: Mapped[int] = mapped_column(ForeignKey("sittings.id"))
    target_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("targets.id"), index=True)
    endpoints: Mapped[int]  # names a rung of AutoSke
