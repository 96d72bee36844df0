from typing import TypedDict

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Rule
from midrib.server.database import Choice, Json, Table


class Candidate(TypedDict):
    """One distinct skeleton among the votes, or their merge."""

    tips: list[int]
    submissions: list[int]
    reconstruction_error: float
    simplicity: float
    skeleton: str  # SVG path data


class Decision(Table):
    """Appended, never changed. A target's latest one stands."""

    __tablename__ = "decisions"

    target_id: Mapped[int] = mapped_column(ForeignKey("targets.id"), index=True)
    rule: Mapped[Rule] = mapped_column(Choice)
    candidates: Mapped[list[Candidate]] = mapped_column(Json)
    chosen: Mapped[int]  # an index into `candidates`
