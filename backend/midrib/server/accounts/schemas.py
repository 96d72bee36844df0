from datetime import datetime
from typing import Annotated

from pydantic import StringConstraints

from midrib.server.fields import Name, OneLine, Schema

Username = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64), OneLine
]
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
