from datetime import datetime

from pydantic import Field

from midrib.server.core.fields import Count, Schema, Username
from midrib.server.core.schemas import GivenCode
from midrib.server.store.tables import MemberRole, ParticipantOutcome, TrainingState


class NewMember(Schema):
    username: Username
    role: MemberRole = "annotator"


class MemberChange(Schema):
    """What is left out stays as it is."""

    role: MemberRole | None = None
    cap: Count | None = Field(default=None, description="The most items. Null lifts it.")
    is_excluded: bool | None = Field(default=None, description="Their votes do not count.")
    study_group: int | None = Field(default=None, ge=1, description="For their picks from now on.")
    waive_training: bool = False
    resume: bool = Field(
        default=False, description="Lets a participant whose part has ended go on."
    )


class OwnFigures(Schema):
    """Answers to hidden gold pass for any others."""

    submissions: int = Field(description="Items pruned, training left out.")
    outlines: int
    median_active_ms: float | None
    agreement: float | None = Field(
        description="With the decisions. Null while hidden gold is mixed into their work."
    )
    earlier_codes: list[GivenCode] = Field(description="Completion codes, but for the present one.")


class Figures(Schema):
    submissions: int = Field(default=0, description="Items pruned, gold and training left out.")
    outlines: int = 0
    median_active_ms: float | None = None
    agreement: float | None = Field(default=None, description="With the decisions.")
    gold_answers: int = Field(default=0, description="To hidden gold.")
    gold_score: float | None = None
    training_score: float | None = Field(default=None, description="Of their latest round.")
    leases: int = 0
    total_active_ms: int = Field(default=0, description="On all answers, training included.")


class MemberView(Figures):
    id: int
    username: str
    role: MemberRole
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
    done: int = Field(description="What counts towards a cap, hidden gold too. In a study, picks.")
    has_lost_place: bool = Field(description="A replacement has taken their place on the invite.")
    outcome: ParticipantOutcome | None = Field(description="How a participant's part ended.")
    finished_at: datetime | None = Field(description="When it ended, with whatever outcome.")
    completion_code: str | None = Field(description="For that outcome. Only managers see it.")
    earlier_codes: list[GivenCode] = Field(description="Likewise, those of other rounds.")
