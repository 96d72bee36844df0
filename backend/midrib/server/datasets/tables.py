from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from midrib.choices import Foreground, Holes, Integration, Source
from midrib.server.database import Choice, Json, Table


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
    rule: Mapped[Integration] = mapped_column(Choice)
    extra_votes: Mapped[int]
    extra_votes_below: Mapped[float]
    training_items: Mapped[int]
    pass_agreement: Mapped[float]
    gold_share: Mapped[float]
    learns: Mapped[bool]
    given_standard: Mapped[dict[str, Any] | None] = mapped_column(Json, deferred=True)
    fit: Mapped[dict[str, Any] | None] = mapped_column(Json, deferred=True)
    is_study: Mapped[bool]
    study_groups: Mapped[int]
    study_round: Mapped[int] = mapped_column(default=1)
    is_paused: Mapped[bool]
    deleted_at: Mapped[datetime | None]

    @property
    def shows_photographs(self) -> bool:
        return self.source in ("image", "image_and_shape", "object")
