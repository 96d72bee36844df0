"""The schemas of credentials and tokens, which accounts and invites share."""

from typing import Annotated

from pydantic import StringConstraints

from midrib.server.core.fields import Schema, Username

Secret = Annotated[str, StringConstraints(max_length=1024)]


class Credentials(Schema):
    username: Username
    password: Secret


class TokenBody(Schema):
    token: Secret


class ResetLink(Schema):
    url: str
