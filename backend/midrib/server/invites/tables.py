from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.database import Choice, Table
from midrib.server.members.tables import Role


class Invite(Table):
    __tablename__ = "invites"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role] = mapped_column(Choice)
    expires_at: Mapped[datetime]
