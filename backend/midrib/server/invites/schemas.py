from datetime import datetime

from pydantic import Field

from midrib.server.fields import Schema
from midrib.server.members.tables import Role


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
