from datetime import datetime

from midrib.server.fields import Schema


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
