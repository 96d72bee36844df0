"""Deletes the files that no row names.

Someone may be storing the very file meanwhile. They take a hold, then look for the file, then
commit its row, and then release the hold. The sweep dooms the file, then reads the holds, and then
the rows. So either it sees one of the two and reprieves the file, or they miss the file and write
it again. A sweep that is killed leaves files doomed, and the next one judges those as well.
"""

from collections.abc import Callable, Collection, Iterable

from sqlalchemy import func, select

from midrib.server.store.database import Database
from midrib.server.store.references import references
from midrib.server.store.storage import Storage
from midrib.server.store.tables import User

_BATCH = 1000  # as many as S3 deletes in a request
_CLOCKS_DIFFER_SECONDS = 2


def sweep(
    database: Database,
    storage: Storage,
    among: Collection[str] | None = None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> set[str]:
    """The caller has the sweep's lock. Returns the files that only a hold has saved."""
    founded = founding_time(database)
    unnamed = _unnamed(database, (f.digest for f in storage.listing() if f.written_at >= founded))
    unnamed = unnamed if among is None else unnamed.intersection(among)
    spared = unnamed & storage.holds.held()
    total, done = 2 * len(unnamed - spared), 0

    def in_batches(action: Callable[[list[str]], None], digests: Iterable[str]) -> None:
        nonlocal done
        ordered = sorted(digests)
        for start in range(0, len(ordered), _BATCH):
            action(batch := ordered[start : start + _BATCH])
            report(done := min(done + len(batch), total), total)

    in_batches(storage.doom, unnamed - spared)
    doomed, held = set(storage.doomed()), storage.holds.held()
    unnamed = _unnamed(database, doomed)
    in_batches(storage.reprieve, doomed - (unnamed - held))
    in_batches(storage.destroy, unnamed - held)
    return spared | (unnamed & held)


def founding_time(database: Database) -> float:
    """A file that is older than the site is another's: its store was given to a new database."""
    with database.read() as db:
        founded = db.execute(select(func.min(User.created_at))).scalar_one()
    return founded.timestamp() - _CLOCKS_DIFFER_SECONDS


def _unnamed(database: Database, digests: Iterable[str]) -> set[str]:
    if unnamed := set(digests):
        with database.snapshot() as connection:
            unnamed.difference_update(own.digest for own in references(connection))
    return unnamed
