from datetime import datetime

from pydantic import Field

from midrib.server.store.tables import Role, TrainingState
from midrib.server.work.fields import Count, Schema, Username


class NewMember(Schema):
    username: Username
    role: Role = "annotator"


class MemberChange(Schema):
    """What is left out stays as it is."""

    role: Role | None = None
    cap: Count | None = Field(default=None, description="The most items. Null lifts it.")
    is_excluded: bool | None = Field(default=None, description="Their votes do not count.")
    study_group: int | None = Field(default=None, ge=1, description="For their picks from now on.")
    waive_training: bool = False


class OwnFigures(Schema):
    submissions: int = Field(default=0, description="Items pruned, gold and training left out.")
    outlines: int = 0
    median_active_ms: float | None = None
    agreement: float | None = Field(default=None, description="With the decisions.")


class Figures(OwnFigures):
    gold_answers: int = Field(default=0, description="To hidden gold.")
    gold_score: float | None = None
    training_score: float | None = Field(default=None, description="Of their latest round.")
    leases: int = 0
    total_active_ms: int = Field(default=0, description="On all answers, training included.")


class MemberView(Figures):
    id: int
    username: str
    role: Role
    is_simulated: bool
    is_disabled: bool
    is_removed: bool
    is_excluded: bool
    cap: int | None
    training: TrainingState
    study_group: int | None
    is_erased: bool
    participant: str | None = Field(description="Their ID on a platform. Only managers see it.")
    consented_at: datetime | None
