"""Finds in which aspects each item differs from the same item in an earlier release."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from midrib.formats.gt.folder import GRAPH, FolderContents
from midrib.formats.gt.graph import decode_graph
from midrib.formats.gt.parts.ignore import ignore_region
from midrib.formats.release.inventory import Aspect, aspects_between
from midrib.server.core.snapshots.decisions import DecidedItem
from midrib.server.core.snapshots.ignoring import extras_of
from midrib.server.core.snapshots.rendering import PAGE, cached_renderings, render_items
from midrib.server.core.snapshots.snapshot import SnapshotItem
from midrib.server.features.releases.building.stored_release import StoredRelease
from midrib.server.site import Site


def changed_items(
    site: Site,
    earlier: StoredRelease,
    decided: Sequence[DecidedItem],
    report: Callable[[int, int], None],
) -> dict[Aspect, list[str]]:
    """Return the names of the items that have changed, by aspect. New items do not count."""
    changed = defaultdict[Aspect, list[str]](list)
    shared = [each for each in decided if each.item.name in earlier.stems]
    to_compare = list(_with_possibly_new_graphs(site, earlier, shared))
    for done, (item, basic, _) in enumerate(render_items(site, to_compare)):
        report(done, len(to_compare))
        for aspect in _graph_changes(earlier, item.name, json.loads(basic.files[GRAPH])["targets"]):
            changed[aspect].append(item.name)
    reshaped = set(changed["shape"])  # a new shape changes the region round it anyway
    others = [each for each in shared if each.item.name not in reshaped]
    changed["ignore region"] = list(_with_new_ignore_regions(site, earlier, others))
    shows_pictures = FolderContents.parse(earlier.manifest.include).needs("picture")
    were_unchecked = set(earlier.manifest.unchecked or ())
    for item, key in shared:
        if key.is_unchecked != (item.name in were_unchecked):
            changed["checking"].append(item.name)
        for aspect in _other_changes(earlier, item, shows_pictures=shows_pictures):
            changed[aspect].append(item.name)
    return changed


def _with_possibly_new_graphs(
    site: Site, earlier: StoredRelease, decided: Sequence[DecidedItem]
) -> Iterator[DecidedItem]:
    """A cached rendering's digest can show that a graph is unchanged, without reading any file."""
    for start in range(0, len(decided), PAGE):
        with site.read() as db:
            cached = cached_renderings(db, page := decided[start : start + PAGE])
        for each in page:
            rendering = cached.get(each.item.id)
            if rendering is None or rendering.files[GRAPH] != earlier.graph_digest(each.item.name):
                yield each


def _with_new_ignore_regions(
    site: Site, earlier: StoredRelease, decided: Sequence[DecidedItem]
) -> Iterator[str]:
    def may_differ(each: DecidedItem) -> bool:
        item, before = each.item, earlier.items.get(each.item.name)
        inputs = (before.extras, before.dropped) if before else (None, {})
        return inputs != (item.extras, item.dropped) or bool(each.unusable)

    candidates = list(filter(may_differ, decided))
    for each, (item, basic, _) in zip(candidates, render_items(site, candidates), strict=True):
        ignored, targets = extras_of(site, each).ignored, decode_graph(basic.files[GRAPH])
        region = ignore_region(ignored, targets, item.size[::-1])
        before = earlier.read_ignore(item.name)
        if region.any() if before is None else not np.array_equal(region, before):
            yield item.name


def _graph_changes(earlier: StoredRelease, name: str, new: list[dict[str, Any]]) -> list[Aspect]:
    old = earlier.read_graph(name, is_network=bool(new) and "network" in new[0])
    if old.is_network_lost:
        without_networks = [target | {"network": None} for target in new]
        return aspects_between(old.targets, without_networks) or ["votes"]
    return aspects_between(old.targets, new)


def _other_changes(
    earlier: StoredRelease, item: SnapshotItem, *, shows_pictures: bool
) -> Iterator[Aspect]:
    if item.split != earlier.manifest.splits.get(item.name):
        yield "split"
    if item.scale != earlier.scale_of(item.name):
        yield "scale"
    # An item keeps its picture, so only another item of the same name can bring a new one.
    before = earlier.items.get(item.name)
    has_new_picture = before and before.id != item.id and before.picture != item.picture
    if shows_pictures and has_new_picture and earlier.manifest.settings.get("source") != "shape":
        yield "picture"
