"""In what each item differs from the same item in an earlier release."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any
from zipfile import ZipFile

from sqlalchemy import select

from midrib.formats.gt.folder import GRAPH, read_manifest
from midrib.formats.gt.network_record import NetworkRecord
from midrib.formats.gt.scale import Scale
from midrib.formats.release.inventory import Aspect, aspects_between
from midrib.server.core.items.decision_rules import quorum_of
from midrib.server.core.items.geometry.decide_targets import read_item_votes
from midrib.server.core.snapshots.attempts import existing_items
from midrib.server.core.snapshots.item_files import PAGE, DecidedItem, cached_drawings, draw_items
from midrib.server.core.snapshots.snapshot import Snapshot, SnapshotItem
from midrib.server.site import Site
from midrib.server.store.tables import Release, Submission

_SHOW_THE_PICTURE = {"image", "object", "thumb", "parquet"}


class EarlierRelease:
    def __init__(self, site: Site, release: Release, archive: ZipFile) -> None:
        self._site, self._release, self._archive = site, release, archive
        self._manifest = read_manifest(archive.read("manifest.json"))
        self.stems = self._manifest.stems

    def changes_in(
        self, decided: Sequence[DecidedItem], report: Callable[[int, int], None]
    ) -> dict[Aspect, list[str]]:
        """The names, by aspect, among the items that it has too."""
        changed = defaultdict[Aspect, list[str]](list)
        shared = [each for each in decided if each.item.name in self.stems]
        doubtful = list(self._with_other_graphs(shared))
        for done, (item, files, *_) in enumerate(draw_items(self._site, doubtful, None)):
            report(done, len(doubtful))
            for aspect in self._aspects_of_graph(item.name, json.loads(files[GRAPH])["targets"]):
                changed[aspect].append(item.name)
        for item, _ in shared:
            for aspect in self._aspects_beside_graph(item):
                changed[aspect].append(item.name)
        return changed

    @cached_property
    def _items(self) -> dict[str, SnapshotItem]:
        """By name. The very first releases kept no snapshot."""
        if not self._release.snapshot:
            return {}
        snapshot = Snapshot.model_validate_json(self._site.storage.read(self._release.snapshot))
        return {item.name: item for item in snapshot.items}

    def _with_other_graphs(self, decided: Sequence[DecidedItem]) -> Iterator[DecidedItem]:
        """A kept drawing's digest shows that a graph is the same, with no file read."""
        for start in range(0, len(decided), PAGE):
            with self._site.read() as db:
                kept = cached_drawings(db, page := decided[start : start + PAGE])
            for each in page:
                released = self._manifest.files.get(GRAPH.format(self.stems[each.item.name]))
                if each.item.id not in kept or kept[each.item.id].files[GRAPH] != released:
                    yield each

    def _aspects_beside_graph(self, item: SnapshotItem) -> Iterator[Aspect]:
        manifest, earlier = self._manifest, self._items.get(item.name)
        if item.split != manifest.splits.get(item.name):
            yield "split"
        if item.scale != (earlier.scale if earlier else manifest.scale_of(item.name) or Scale()):
            yield "scale"
        is_shown = not _SHOW_THE_PICTURE.isdisjoint(manifest.include)
        # An item keeps its picture, so only another item of the same name can bring a new one.
        is_new = earlier and earlier.id != item.id and earlier.picture != item.picture
        if is_shown and is_new and manifest.settings.get("source") != "shape":
            yield "picture"

    def _aspects_of_graph(self, name: str, new: list[dict[str, Any]]) -> list[Aspect]:
        old = json.loads(self._archive.read(GRAPH.format(self.stems[name])))["targets"]
        if not (old and new and "network" in new[0] and "network" not in old[0]):
            return aspects_between(old, new)
        # The release is from before graphs held the markup, which its votes still tell.
        if (networks := self._decided_networks(name)) is None:
            without_markup = [target | {"network": None} for target in new]
            return aspects_between(old, without_markup) or ["votes"]
        for target, network in zip(old, networks, strict=True):
            target["network"] = network.model_dump(mode="json")
        return aspects_between(old, new)

    def _decided_networks(self, name: str) -> list[NetworkRecord] | None:
        """None if too much of what they were decided from has been deleted."""
        item = self._items.get(name)
        if item is None or (basis := quorum_of(item.case, None).decision_key) is None:
            return None
        with self._site.read() as db:
            if not existing_items(db, [item.id]):
                return None
            found = select(Submission.id).where(Submission.id.in_(basis.votes))
            votes = tuple(db.scalars(found.order_by(Submission.id)))
            case = replace(item.case, votes=votes)
            evidence = read_item_votes(db, self._site.storage, {item.id: case})[item.id]
        answers = {tuple(choices) for choices in evidence.answers.values()}
        is_majority = 2 * len(votes) > len(basis.votes) and len(answers) == 1
        if not (votes == basis.votes or basis.review_id or is_majority):
            return None
        outcomes = evidence.decide(basis._replace(votes=votes))
        return [
            NetworkRecord.of(target.axis, outcome.verdict.choice)
            for target, outcome in zip(evidence.targets, outcomes, strict=True)
        ]
