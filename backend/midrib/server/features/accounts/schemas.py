from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from midrib.server.core.fields import Count, Name, Prose, Schema, Username, WebAddress
from midrib.server.core.schemas import Completion
from midrib.server.store.tables import EarlyOutcome, MemberRole

Secret = Annotated[str, StringConstraints(max_length=1024)]


class Credentials(Schema):
    username: Username
    password: Secret


class NamedCredentials(Credentials):
    name: Name | None = None


class NewToken(Schema):
    name: Name


class TokenView(Schema):
    id: int
    name: str
    created_at: datetime


class TokenBody(Schema):
    token: Secret


class PasswordChange(Schema):
    current_password: Secret = ""
    new_password: Secret
    keep_tokens: bool = Field(default=False, description="Their API tokens go on working.")


class PasswordReset(TokenBody):
    new_password: Secret


class Account(Schema):
    id: int
    username: str
    created_at: datetime
    has_password: bool
    is_admin: bool
    can_create_datasets: bool
    participant: str | None = Field(description="The ID that a platform sent them with.")
    only_dataset: int | None = Field(description="If this sign-in is limited to one.")


class Erasure(Schema):
    votes: Literal["keep", "delete"] = Field(description="If kept, it is under a pseudonym.")


class OwnErasure(Erasure):
    password: Secret = Field(default="", description="If the account has one.")


class UserView(Schema):
    id: int
    username: str
    created_at: datetime
    is_admin: bool
    is_disabled: bool
    is_simulated: bool
    participant: str | None = None


class UserChange(Schema):
    """What is left out stays as it is."""

    is_admin: bool | None = None
    is_disabled: bool | None = None


class ResetLink(Schema):
    url: str


class InviteTerms(Schema):
    role: MemberRole = "annotator"
    max_uses: Count | None = Field(default=None, ge=1, description="The people that it admits.")
    cap: Count | None = Field(default=None, ge=1, description="The items that each of them does.")
    consent: Prose = Field(default="", description="Markdown that they must agree to.")
    completion_code: Name | None = Field(default=None, description="Shown once they finish.")
    completion_url: WebAddress | None = Field(default=None, description="Likewise.")
    outcome_codes: dict[EarlyOutcome, Name] = Field(
        default_factory=dict, description="For those who do not finish. Each has a default."
    )


class NewInvite(InviteTerms):
    days: float = Field(default=14, gt=0, le=366)


class InviteSummary(InviteTerms):
    id: int
    uses: int = Field(description="The places that are taken.")
    created_by: str | None = Field(description="Their name. Null if an earlier version made it.")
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
    is_full: bool = Field(description="It admits only those who have taken it before.")
    is_paid: bool = Field(description="It has a completion code or address.")
    if_full: Completion | None = Field(description="For someone who finds no place.")
    if_declined: Completion | None = Field(description="For someone who does not agree.")


class Agreement(Schema):
    agrees: bool = Field(default=False, description="To the invite's `consent`, if it has one.")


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
    participant: Name | None = Field(default=None, description="If a platform sent them.")


class ClosedDataset(Schema):
    """One that a paid participant can no longer open."""

    id: int
    name: str
    reason: Literal["removed", "deleted"]
    completion: Completion
