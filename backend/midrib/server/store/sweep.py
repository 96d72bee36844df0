"""Deletes the files that no row refers to.

Someone may be storing the same file meanwhile. They pin it, check whether it exists, commit its
row, and then release the pin. The sweep moves the file to the trash, reads the pins, and then reads
the rows. So either the sweep sees the pin or the row and restores the file, or the writer misses
the file and writes it again.

A sweep that is killed leaves files in the trash, and the next one deals with those too.
"""

from collections.abc import Callable, Collection, Iterable

from midrib.server.store.database import Database
from midrib.server.store.ownership import foreign_files, require_ownership
from midrib.server.store.references import unreferenced_among
from midrib.server.store.storage import Storage

_BATCH = 1000  # as many as S3 deletes in a request


def sweep(
    database: Database,
    storage: Storage,
    among: Collection[str] | None = None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> set[str]:
    """Returns the files that only a pin has saved. The caller must have the sweep lock."""
    require_ownership(database, storage)
    foreign = foreign_files(storage)
    unreferenced = unreferenced_among(
        database, {file.digest for file in storage.listing()} - foreign
    )
    unreferenced = unreferenced if among is None else unreferenced.intersection(among)
    saved_by_pins = unreferenced & storage.pins.pinned_digests()
    total, done = 2 * len(unreferenced - saved_by_pins), 0

    def in_batches(action: Callable[[list[str]], None], digests: Iterable[str]) -> None:
        nonlocal done
        ordered = sorted(digests)
        for start in range(0, len(ordered), _BATCH):
            require_ownership(database, storage)  # another database may have claimed it meanwhile
            action(batch := ordered[start : start + _BATCH])
            report(done := min(done + len(batch), total), total)

    in_batches(storage.move_to_trash, unreferenced - saved_by_pins)
    trashed, pinned = set(storage.trashed_digests()), storage.pins.pinned_digests()
    unreferenced = unreferenced_among(database, trashed - foreign)
    in_batches(storage.restore_from_trash, trashed - (unreferenced - pinned))
    in_batches(storage.delete_from_trash, unreferenced - pinned)
    return saved_by_pins | (unreferenced & pinned)
