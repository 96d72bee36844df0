"""The tables of uploads."""

from collections.abc import Iterable
from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import UploadUse
from midrib.server.store.database import NEVER_REUSE_IDS, BaseTable, Keyword, NullableJson

UploadState = Literal[
    "receiving", "previewing", "previewed", "running", "done", "failed", "undoing", "undone"
]
UNCONFIRMED: tuple[UploadState, ...] = ("previewing", "previewed")


class Upload(BaseTable):
    __tablename__ = "uploads"
    __table_args__ = (NEVER_REUSE_IDS,)

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    options: Mapped[dict[str, Any]] = mapped_column(NullableJson)
    state: Mapped[UploadState] = mapped_column(Keyword, default="receiving")
    failure: Mapped[str | None]
    total: Mapped[int | None]
    imported: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    rejected: Mapped[list[dict[str, str]]] = mapped_column(NullableJson, default=list)
    notes: Mapped[list[dict[str, str]]] = mapped_column(NullableJson, default=list)
    preview: Mapped[dict[str, Any] | None] = mapped_column(NullableJson, deferred=True)
    cost: Mapped[dict[str, int] | None] = mapped_column(NullableJson)  # of its replacements

    @property
    def use(self) -> UploadUse:
        use: UploadUse = self.options.get("as", "items")
        return use

    def finish(self, refusals: Iterable[tuple[str, str]], notes: Iterable[tuple[str, str]]) -> None:
        self.state = "done"
        self.rejected = [{"file": file, "reason": reason} for file, reason in sorted(refusals)]
        self.notes = [{"file": file, "note": note} for file, note in sorted(notes)]


class UploadBatch(BaseTable):
    """The files of one request. A photograph and its mask can arrive in different ones."""

    __tablename__ = "upload_batches"

    upload_id: Mapped[int] = mapped_column(ForeignKey("uploads.id"), index=True)
    count: Mapped[int]
    folder: Mapped[str] = mapped_column(server_default="")  # that the names start from
    files: Mapped[list[tuple[str, str]]] = mapped_column(NullableJson)  # name and digest
