"""The table that ties a database to its store of files."""

from sqlalchemy.orm import Mapped

from midrib.server.store.database import BaseTable


class StoreClaim(BaseTable):
    """The one row by which this database proves that the store of files is its own."""

    __tablename__ = "store_claims"

    site: Mapped[str]  # random, and the same in every backup and restored copy
    token: Mapped[str]  # random, and new after each restore
