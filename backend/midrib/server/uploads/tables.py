from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.database import Choice, Json, Table

UploadState = Literal["running", "done", "failed"]


class Upload(Table):
    __tablename__ = "uploads"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    files: Mapped[list[tuple[str, str]]] = mapped_column(Json)  # name and digest
    zip_encoding: Mapped[str]
    state: Mapped[UploadState] = mapped_column(Choice, default="running")
    failure: Mapped[str | None]
    total: Mapped[int | None]
    imported: Mapped[int] = mapped_column(default=0)
    unchanged: Mapped[int] = mapped_column(default=0)
    rejected: Mapped[list[dict[str, str]]] = mapped_column(Json, default=list)
