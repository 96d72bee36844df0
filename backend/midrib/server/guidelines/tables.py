from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from midrib.server.database import Table


class Illustration(Table):
    __tablename__ = "illustrations"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id"), index=True)
    digest: Mapped[str]
    media_type: Mapped[str]

    @property
    def path(self) -> str:
        """What the guidelines call it, and where a release has it."""
        return f"illustrations/{self.id}.{self.media_type.removeprefix('image/')}"
