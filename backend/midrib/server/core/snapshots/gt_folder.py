"""A snapshot as the parts of a GT folder."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.networks.parts import network_parts
from midrib.formats.gt.parts import further_files
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.history import encode_history, pseudonyms_in
from midrib.server.core.snapshots.item_files import DecidedItem, draw_items
from midrib.server.core.snapshots.snapshot import Snapshot
from midrib.server.site import Site
from midrib.server.store.tables import PHOTOGRAPHS, Submission, Task, User


class SnapshotFolder(NamedTuple):
    settings: dict[str, Any]
    items: Iterator[FolderItem]


def snapshot_folder(
    site: Site,
    snapshot: Snapshot,
    decided: Sequence[DecidedItem],
    contents: FolderContents,
    report: Callable[[int, int], None],
) -> SnapshotFolder:
    simulated = select(Submission.id).join(Task).join(User)
    with site.read() as db:
        by_code = set(
            db.scalars(simulated.where(Task.dataset_id == snapshot.dataset_id, User.is_simulated))
        )
        pseudonyms = pseudonyms_in(db, snapshot.dataset_id)
    is_photograph = snapshot.settings["source"] in PHOTOGRAPHS
    structure = snapshot.settings.get("structure", "shape") if contents.has_networks else None

    def made(rest: Sequence[DecidedItem]) -> Iterator[FolderItem]:
        for item, files, measures, networks in draw_items(site, rest, structure):
            if contents != FolderContents():
                picture = site.storage.read(item.picture)
                files |= further_files(files, picture, contents, is_photograph=is_photograph)
            if "history" in contents.parts:
                files["history/{}.json"] = encode_history(site, item, pseudonyms)
            further, branches = network_parts(networks, item.scale, item.size, contents)
            facts = item.split, item.is_outlined_by_model, branches, item.scale
            yield FolderItem(item.name, files | further, measures, *facts)

    def items() -> Iterator[FolderItem]:
        for done, item in enumerate(_skipping_deleted(site, decided, made)):
            report(done, len(decided))
            yield item

    has_simulated = any(by_code.intersection(own.decision_key.votes) for own in decided)
    return SnapshotFolder(snapshot.settings | {"simulated_votes": has_simulated}, items())


def _skipping_deleted(
    site: Site,
    rest: Sequence[DecidedItem],
    make: Callable[[Sequence[DecidedItem]], Iterator[FolderItem]],
) -> Iterator[FolderItem]:
    """Goes on past the items that are deleted before their turn."""
    while True:
        done = 0
        try:
            for item in make(rest):
                yield item
                done += 1
            return
        except (InputError, FileNotFoundError):
            rest = rest[done:]
            with site.read() as db:
                present = existing_items(db, [item.id for item, _ in rest])
            if len(present) == len(rest):
                raise
            rest = [each for each in rest if each.item.id in present]
