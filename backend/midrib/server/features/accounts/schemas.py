from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints

from midrib.server.store.tables import Role
from midrib.server.work.fields import Name, Schema, Username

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


class PasswordReset(TokenBody):
    new_password: Secret


class Account(Schema):
    id: int
    username: str
    created_at: datetime
    has_password: bool
    is_admin: bool
    can_create_datasets: bool


class UserView(Schema):
    id: int
    username: str
    created_at: datetime
    is_admin: bool
    is_disabled: bool
    is_simulated: bool


class UserChange(Schema):
    """What is left out stays as it is."""

    is_admin: bool | None = None
    is_disabled: bool | None = None


class ResetLink(Schema):
    url: str


class NewInvite(Schema):
    role: Role = "annotator"
    days: float = Field(default=14, gt=0, le=366)


class InviteSummary(Schema):
    id: int
    role: Role
    created_at: datetime
    expires_at: datetime


class InviteLink(InviteSummary):
    code: str
    url: str


class InviteView(Schema):
    dataset_id: int
    dataset_name: str
    role: Role
