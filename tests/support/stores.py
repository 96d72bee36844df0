"""What a site has stored, read past its own code."""

import re

from sqlalchemy import select

from midrib.server.store.database import BaseTable


def rows_of(site):
    with site.read() as db:
        return {t.name: db.execute(select(t)).all() for t in BaseTable.metadata.sorted_tables}


def files_named_by(site):
    """The stored files whose digest stands anywhere in the database."""
    return set(
        re.findall("[0-9a-f]{64}", str([list(map(tuple, rows)) for rows in rows_of(site).values()]))
    ) & set(site.storage.digests())
