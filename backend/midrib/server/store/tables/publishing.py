"""The tables of releases and of the results that are scored on them."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Part, Split
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

ReleaseState = Literal["building", "ready", "failed", "withdrawn"]


class Release(BaseTable):
    """A named, frozen export of a dataset. Once it is ready, its zip never changes."""

    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("dataset_id", "name"), NEVER_REUSE_IDS)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"))
    name: Mapped[str]
    include: Mapped[list[Part]] = mapped_column(NullableJson)
    dilate: Mapped[int]
    snapshot: Mapped[str | None]  # the digest of all that it is made from
    state: Mapped[ReleaseState] = mapped_column(Keyword, default="building")
    failure: Mapped[str | None]
    sha256: Mapped[str | None]  # of its zip, and so where that is stored
    size: Mapped[int | None] = mapped_column(BigInteger)
    card: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    credits: Mapped[dict[str, Any]] = mapped_column(NullableJson, server_default="{}")
    gallery: Mapped[list[dict[str, Any]]] = mapped_column(NullableJson, server_default="[]")
    withdrawal: Mapped[str | None]  # the reason
    # Its files are gone. The row stays, so that a name that was downloaded means nothing else.
    is_purged: Mapped[bool] = mapped_column(server_default=false())
    was_downloaded: Mapped[bool] = mapped_column(server_default=false())
    # What its pictures hold beside pixels. Only a release by an earlier version has any.
    found_metadata: Mapped[dict[str, Any]] = mapped_column(NullableJson, server_default="{}")


class ReleaseToken(BaseTable):
    __tablename__ = "release_tokens"

    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


EvaluationState = Literal["running", "done", "failed"]


class Evaluation(BaseTable):
    __tablename__ = "evaluations"
    __table_args__ = (NEVER_REUSE_IDS,)

    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    split: Mapped[Split | None] = mapped_column(Keyword)
    files: Mapped[list[tuple[str, str]]] = mapped_column(NullableJson)  # each one's path and digest
    state: Mapped[EvaluationState] = mapped_column(Keyword, default="running")
    failure: Mapped[str | None]
    scores: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
    # Set if the server trains the detector. Its one file is then the model, once that is made.
    baseline: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
