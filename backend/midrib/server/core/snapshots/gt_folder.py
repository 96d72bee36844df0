"""Turns a snapshot into the manifest and the items of a GT folder."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy import select

from midrib.errors import InputError
from midrib.formats.gt.folder import FolderContents, FolderItem
from midrib.formats.gt.manifest import Manifest
from midrib.formats.items.item_files import ItemDetails, build_item
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.core.snapshots.history import encode_history, pseudonyms_in
from midrib.server.core.snapshots.ignoring import extras_of
from midrib.server.core.snapshots.rendering import render_items
from midrib.server.core.snapshots.snapshot import Snapshot
from midrib.server.site import Site
from midrib.server.store.tables import PHOTOGRAPHS, Submission, Task, User


class SnapshotFolder(NamedTuple):
    manifest: Manifest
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
        simulated_votes = set(
            db.scalars(simulated.where(Task.dataset_id == snapshot.dataset_id, User.is_simulated))
        )
        pseudonyms = pseudonyms_in(db, snapshot.dataset_id)

    read_categories = cache(site.storage.read)  # many items share one file

    def build(remaining: Sequence[DecidedItem]) -> Iterator[FolderItem]:
        with_targets = contents.needs("networks")
        rendered = render_items(site, remaining, with_targets=with_targets)
        for each, (item, basic, targets) in zip(remaining, rendered, strict=True):
            details = ItemDetails(
                name=item.name,
                size=item.size,
                split=item.split,
                scale=item.scale,
                structure=snapshot.structure,
                is_photograph=snapshot.settings["source"] in PHOTOGRAPHS,
                is_outlined_by_model=item.is_outlined_by_model,
                extras=extras_of(site, each),
                categories=read_categories(item.categories) if item.categories else None,
                read_picture=partial(site.storage.read, item.picture),
                read_history=partial(encode_history, site, item, pseudonyms),
            )
            built = build_item(details, targets, contents, basic)
            yield replace(
                built,
                is_scale_set_for_item=item.is_scale_set_for_item,
                is_unchecked=each.decision_key.is_unchecked,
            )

    def items() -> Iterator[FolderItem]:
        for done, item in enumerate(_skipping_deleted(site, decided, build)):
            report(done, len(decided))
            yield item

    has_simulated = any(simulated_votes.intersection(key.votes) for _, key in decided)
    settings = snapshot.settings | {"simulated_votes": has_simulated}
    manifest = Manifest.new("voted", settings, contents)
    if settings.get("trains_model") or any(key.is_unchecked for _, key in decided):
        manifest.unchecked = []
    return SnapshotFolder(manifest, items())


def _skipping_deleted(
    site: Site,
    remaining: Sequence[DecidedItem],
    build: Callable[[Sequence[DecidedItem]], Iterator[FolderItem]],
) -> Iterator[FolderItem]:
    """Build the items, and skip any that are deleted before their turn."""
    while True:
        done = 0
        try:
            for item in build(remaining):
                yield item
                done += 1
            return
        except (InputError, FileNotFoundError):
            remaining = remaining[done:]
            with site.read() as db:
                present = existing_items(db, [item.id for item, _ in remaining])
            if len(present) == len(remaining):
                raise
            remaining = [each for each in remaining if each.item.id in present]
