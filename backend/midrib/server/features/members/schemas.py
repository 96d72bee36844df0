"""The requests and replies of members."""

from datetime import datetime

from pydantic import Field

from midrib.server.core.fields import Count, Schema, Username
from midrib.server.core.schemas import GivenCode
from midrib.server.store.tables import MemberRole, MovedBy, ParticipantOutcome, TrainingState


class NewMember(Schema):
    username: Username
    role: MemberRole = "annotator"


class MemberChange(Schema):
    """A field that is left out stays as it is."""

    role: MemberRole | None = None
    cap: Count | None = Field(default=None, description="The most items to do. Null lifts it.")
    is_excluded: bool | None = Field(default=None, description="If so, their votes do not count.")
    study_group: int | None = Field(
        default=None,
        ge=1,
        description="The member's group in the study. A change applies only to new picks.",
    )
    is_moved: bool | None = Field(
        default=None, description="If so, they get no batches, and work in the editor."
    )
    waive_training: bool = False
    resume: bool = Field(
        default=False, description="Lets a participant whose part has ended go on."
    )


class GridVoteCount(Schema):
    votes: int = Field(description="The items on which their vote was last made in a grid.")
    reviewed: int = Field(description="Those of them that a manager's review decides anyway.")


class OwnFigures(Schema):
    """The caller's figures. Answers to hidden gold and checks are counted like any others."""

    submissions: int = Field(description="Items pruned, apart from training.")
    outlines: int
    median_active_ms: float | None
    agreement: float | None = Field(
        description="The mean agreement of their votes with the decisions. Null while hidden gold"
        " is mixed into their work."
    )
    earlier_codes: list[GivenCode] = Field(description="The completion codes of earlier rounds.")


class Figures(Schema):
    submissions: int = Field(
        default=0, description="Items pruned, apart from gold, training, checks and `asked_again`."
    )
    outlines: int = 0
    median_active_ms: float | None = None
    agreement: float | None = Field(
        default=None, description="The mean agreement of their votes with the decisions."
    )
    gold_answers: int = Field(default=0, description="Their answers to hidden gold.")
    gold_score: float | None = None
    training_score: float | None = Field(
        default=None, description="In their latest round of training."
    )
    asked_again: int = Field(default=0, description="Their grid votes that were asked for again.")
    leases: int = 0
    total_active_ms: int = Field(
        default=0, description="The time spent on all their answers, including practice."
    )


class MemberView(Figures):
    id: int
    username: str
    role: MemberRole
    is_simulated: bool
    is_disabled: bool
    is_removed: bool
    is_excluded: bool
    checks_passed: int
    checks_missed: int
    moved_by: MovedBy | None = Field(description="Who moved them from the grid to the editor.")
    cap: int | None
    training: TrainingState
    study_group: int | None
    is_erased: bool
    participant: str | None = Field(description="Their ID on a platform. Only managers see it.")
    consented_at: datetime | None
    done: int = Field(description="What counts towards a cap, hidden tasks too. In a study, picks.")
    has_lost_place: bool = Field(description="A replacement has taken their place on the invite.")
    outcome: ParticipantOutcome | None = Field(description="How a participant's part ended.")
    finished_at: datetime | None = Field(description="When it ended, with whatever outcome.")
    completion_code: str | None = Field(
        description="The code for that outcome. Only managers see it."
    )
    earlier_codes: list[GivenCode] = Field(description="The codes of earlier rounds, likewise.")
