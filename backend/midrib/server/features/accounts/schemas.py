"""The requests and replies of accounts."""

from datetime import datetime

from pydantic import Field

from midrib.server.core.access.schemas import Credentials, Secret, TokenBody
from midrib.server.core.fields import Name, Schema


class NamedCredentials(Credentials):
    name: Name | None = None


class NewToken(Schema):
    name: Name


class TokenView(Schema):
    id: int
    name: str
    created_at: datetime


class PasswordChange(Schema):
    current_password: Secret = ""
    new_password: Secret
    keep_tokens: bool = Field(default=False, description="Whether the API tokens go on working.")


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
    only_dataset: int | None = Field(description="The dataset that this sign-in is limited to.")


class UserView(Schema):
    id: int
    username: str
    created_at: datetime
    is_admin: bool
    is_disabled: bool
    is_simulated: bool
    participant: str | None = None


class UserChange(Schema):
    """A field that is left out stays as it is."""

    is_admin: bool | None = None
    is_disabled: bool | None = None
