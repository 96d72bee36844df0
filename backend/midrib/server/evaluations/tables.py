from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Split
from midrib.server.database import Choice, Json, Table

EvaluationState = Literal["running", "done", "failed"]


class Evaluation(Table):
    __tablename__ = "evaluations"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a job may outlive a deleted row

    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    split: Mapped[Split | None] = mapped_column(Choice)
    files: Mapped[list[tuple[str, str]]] = mapped_column(Json)  # each one's path and digest
    state: Mapped[EvaluationState] = mapped_column(Choice, default="running")
    failure: Mapped[str | None]
    scores: Mapped[dict[str, Any] | None] = mapped_column(Json)
