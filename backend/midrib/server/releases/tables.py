from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Part
from midrib.server.database import Choice, Json, Table

ReleaseState = Literal["building", "ready", "failed"]


class Release(Table):
    """Once it is ready it never changes."""

    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("dataset_id", "name"),)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    name: Mapped[str]
    include: Mapped[list[Part]] = mapped_column(Json)
    dilate: Mapped[int]
    state: Mapped[ReleaseState] = mapped_column(Choice, default="building")
    failure: Mapped[str | None]
    sha256: Mapped[str | None]  # of its zip, and so where that is stored
    size: Mapped[int | None] = mapped_column(BigInteger)
    card: Mapped[dict[str, Any] | None] = mapped_column(Json)


class ReleaseToken(Table):
    __tablename__ = "release_tokens"

    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]
