"""The tables of managers' actions on many items, and of their reports."""

from typing import Any, Literal

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

CurationState = Literal["running", "done", "undoing", "undone", "failed"]
ReportState = Literal["running", "done", "failed"]


class Curation(BaseTable):
    """One action of a manager on many items."""

    __tablename__ = "curations"
    __table_args__ = (NEVER_REUSE_IDS,)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    action: Mapped[dict[str, Any]] = mapped_column(NullableJson)
    selection: Mapped[dict[str, Any]] = mapped_column(NullableJson, deferred=True)
    last_item_id: Mapped[int]  # an item that came later is not in its selection
    sheet: Mapped[str | None]  # the digest of a CSV, until that has been read
    state: Mapped[CurationState] = mapped_column(Keyword, default="running")
    failure: Mapped[str | None]
    total: Mapped[int | None]  # its items, once it has its chunks
    changed: Mapped[int] = mapped_column(default=0)
    kept: Mapped[int] = mapped_column(server_default="0")  # items that undoing it did not restore
    notes: Mapped[list[str]] = mapped_column(NullableJson, default=list)


class CurationChunk(BaseTable):
    """The changes of one transaction. `after` and `before` hold columns of items, by their ids."""

    __tablename__ = "curation_chunks"

    curation_id: Mapped[int] = mapped_column(ForeignKey("curations.id"), index=True)
    first_item_id: Mapped[int] = mapped_column(server_default="0")
    last_item_id: Mapped[int] = mapped_column(server_default="0")
    after: Mapped[dict[str, dict[str, Any]]] = mapped_column(NullableJson)
    before: Mapped[dict[str, dict[str, Any]] | None] = mapped_column(
        NullableJson
    )  # once it is applied


class Fingerprint(BaseTable):
    """A tiny copy of an item's picture, kept from the first search for duplicates."""

    __tablename__ = "fingerprints"

    item_id: Mapped[int] = mapped_column(ForeignKey("items.id"), unique=True)
    cells: Mapped[str]  # in Base64


class Report(BaseTable):
    """The latest answer to a question that takes a job."""

    __tablename__ = "reports"
    __table_args__ = (UniqueConstraint("kind", "dataset_id"), NEVER_REUSE_IDS)

    kind: Mapped[str] = mapped_column(Keyword)
    dataset_id: Mapped[int]  # 0 for the whole site
    state: Mapped[ReportState] = mapped_column(Keyword, default="running")
    failure: Mapped[str | None]
    result: Mapped[dict[str, Any] | None] = mapped_column(NullableJson)
