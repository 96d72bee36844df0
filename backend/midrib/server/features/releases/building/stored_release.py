"""Reads a release that any version of Midrib has stored, and brings it up to date.

The first releases kept no snapshot. The graphs of early network releases lack their `network`.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple
from zipfile import ZipFile

from sqlalchemy import select

from midrib.formats.files.pictures import decode_mask
from midrib.formats.gt.folder import GRAPH, IGNORE, MANIFEST, FolderContents
from midrib.formats.gt.manifest import parse_manifest
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.scale import Scale
from midrib.server.core.items.geometry.decide_targets import read_item_votes
from midrib.server.core.items.voting.decision_rules import quorum_of
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.snapshot import (
    Snapshot,
    SnapshotItem,
    read_snapshot,
    take_snapshot,
)
from midrib.server.site import Site
from midrib.server.store.tables import Release, Submission
from midrib.skeleton.arrays import Mask


def snapshot_to_build(site: Site, release: Release) -> Snapshot:
    """A release that was requested before snapshots were kept is built from the present moment."""
    if release.snapshot:
        return read_snapshot(site, release.snapshot)
    return take_snapshot(site.database, release.dataset_id, FolderContents(tuple(release.include)))


@contextmanager
def read_release(site: Site, release: Release) -> Iterator["StoredRelease"]:
    """Open a release that has been built."""
    assert release.sha256
    with site.storage.open(release.sha256) as file, ZipFile(file) as archive:
        yield StoredRelease(site, release, archive)


class StoredGraph(NamedTuple):
    targets: list[dict[str, Any]]  # as `graph/NAME.json` has them today
    is_network_lost: bool = False  # the file has no `network`, and it cannot be recovered


class StoredRelease:
    def __init__(self, site: Site, release: Release, archive: ZipFile) -> None:
        self._site, self._release, self._archive = site, release, archive
        self.manifest = parse_manifest(archive.read(MANIFEST))
        self.stems = self.manifest.stems

    @cached_property
    def items(self) -> dict[str, SnapshotItem]:
        """The items of its snapshot by name, or none if it has no snapshot."""
        if not self._release.snapshot:
            return {}
        return {item.name: item for item in read_snapshot(self._site, self._release.snapshot).items}

    def scale_of(self, name: str) -> Scale:
        item = self.items.get(name)
        return item.scale if item else self.manifest.scale_of(name) or Scale()

    def graph_digest(self, name: str) -> str | None:
        return self.manifest.files.get(GRAPH.format(self.stems[name]))

    def read_ignore(self, name: str) -> Mask | None:
        path = IGNORE.format(self.stems[name])
        return decode_mask(self._archive.read(path)) if path in self.manifest.files else None

    def read_graph(self, name: str, *, is_network: bool) -> StoredGraph:
        targets = json.loads(self._archive.read(GRAPH.format(self.stems[name])))["targets"]
        if not (is_network and targets and "network" not in targets[0]):
            return StoredGraph(targets)
        if (networks := self._networks_from_votes(name)) is None:
            return StoredGraph(targets, is_network_lost=True)
        for target, network in zip(targets, networks, strict=True):
            target["network"] = network.model_dump(mode="json")
        return StoredGraph(targets)

    def _networks_from_votes(self, name: str) -> list[NetworkRecord] | None:
        """Decide the item again. Return None if too many of its votes have been deleted."""
        item = self.items.get(name)
        if item is None or (key := quorum_of(item.case, None).decision_key) is None:
            return None
        with self._site.read() as db:
            if not existing_items(db, [item.id]):
                return None
            query = select(Submission.id).where(Submission.id.in_(key.votes))
            remaining = tuple(db.scalars(query.order_by(Submission.id)))
            inputs = item.case.with_only(remaining)
            votes = read_item_votes(db, self._site.storage, {item.id: inputs})[item.id]
        distinct_answers = {tuple(choices.items()) for choices in votes.answers.values()}
        is_majority = 2 * len(remaining) > len(key.votes) and len(distinct_answers) == 1
        if not (remaining == key.votes or key.review_id or is_majority):
            return None
        decisions = votes.decide(key._replace(votes=remaining))
        return [
            NetworkRecord.of(target.axis, decision.choice)
            for target, decision in zip(votes.targets, decisions, strict=True)
            if decision.choice
        ]
