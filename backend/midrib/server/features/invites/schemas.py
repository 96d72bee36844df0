"""The requests and replies of invites."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from midrib.server.core.access.schemas import Credentials, Secret
from midrib.server.core.fields import Count, Name, Prose, Schema, WebAddress
from midrib.server.core.schemas import Completion
from midrib.server.store.tables import EarlyOutcome, MemberRole


class InviteTerms(Schema):
    role: MemberRole = "annotator"
    max_uses: Count | None = Field(default=None, ge=1, description="How many people it admits.")
    cap: Count | None = Field(
        default=None, ge=1, description="The most items that each person does."
    )
    consent: Prose = Field(default="", description="Markdown that they must agree to.")
    completion_code: Name | None = Field(
        default=None, description="A code that participants are shown once they finish."
    )
    completion_url: WebAddress | None = Field(
        default=None, description="A link that participants are shown once they finish."
    )
    outcome_codes: dict[EarlyOutcome, Name] = Field(
        default_factory=dict,
        description="The codes of those who do not finish. Each has a default.",
    )


class NewInvite(InviteTerms):
    days: float = Field(default=14, gt=0, le=366)


class InviteSummary(InviteTerms):
    id: int
    uses: int = Field(description="The places that are taken.")
    created_by: str | None = Field(description="The name of its maker, if that was recorded.")
    created_at: datetime
    expires_at: datetime


class InviteLink(InviteSummary):
    code: str
    url: str


class InviteView(Schema):
    dataset_id: int
    dataset_name: str
    is_study: bool
    role: MemberRole
    cap: int | None
    consent: str
    is_full: bool = Field(description="If so, it admits only those who have taken it before.")
    is_paid: bool = Field(description="It has a completion code or address.")
    if_full: Completion | None = Field(
        description="The completion code and link for someone who finds the invite full."
    )
    if_declined: Completion | None = Field(
        description="The completion code and link for someone who does not consent."
    )


class Agreement(Schema):
    agrees: bool = Field(default=False, description="Whether they agree to the invite's `consent`.")


class Acceptance(Credentials, Agreement):
    pass


class Participation(Agreement):
    participant: Name = Field(description="Their ID on the platform that sent them.")
    start_key: Secret | None = Field(
        default=None,
        min_length=22,
        description="A random secret. With it the request can be repeated for a day.",
    )


class Joining(Agreement):
    participant: Name | None = Field(default=None, description="Their ID, if a platform sent them.")


class ClosedDataset(Schema):
    """A dataset that a paid participant can no longer open."""

    id: int
    name: str
    reason: Literal["removed", "deleted"]
    completion: Completion
