from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.store.database import Json, Keyword, Table

UploadState = Literal["receiving", "running", "done", "failed"]


class Upload(Table):
    __tablename__ = "uploads"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    options: Mapped[dict[str, Any]] = mapped_column(Json)
    state: Mapped[UploadState] = mapped_column(Keyword, default="receiving")
    failure: Mapped[str | None]
    total: Mapped[int | None]
    imported: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    rejected: Mapped[list[dict[str, str]]] = mapped_column(Json, default=list)
    notes: Mapped[list[dict[str, str]]] = mapped_column(Json, default=list)


class UploadBatch(Table):
    """The files of one request. A photograph and its mask can arrive in different ones."""

    __tablename__ = "upload_batches"

    upload_id: Mapped[int] = mapped_column(ForeignKey("uploads.id"), index=True)
    count: Mapped[int]
    files: Mapped[list[tuple[str, str]]] = mapped_column(Json)  # name and digest
