"""Keeps what people edited in a GT folder's `measures.csv` when a new run replaces the folder."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from midrib.choices import Split
from midrib.errors import InputError
from midrib.formats.files.names import name_key
from midrib.formats.gt.folder import GRAPH, FolderItem
from midrib.formats.gt.graph import decode_graph
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.reader import GtFolder, GtItem
from midrib.skeleton.arrays import Mask

_MIN_OVERLAP = 0.5  # above this IoU of two shapes, no other shape can match better


class _Edit(NamedTuple):
    name: str
    has_split: bool
    split: Split | None
    labels: dict[int, str]  # by target
    graph: bytes | None  # the earlier graph, whose shapes identify the labelled targets


class KeptEdits:
    """The edits of an earlier run.

    The manifest marks the edited values, because the new files no longer show that they differ.
    """

    def __init__(self, earlier: GtFolder | None) -> None:
        edits = _edits_in(earlier) if earlier else ()
        self._pending = {name_key(edit.name): edit for edit in edits}
        self._applied: list[_Edit] = []
        self._unmatched: list[str] = []

    @property
    def count(self) -> int:
        """The number of items whose edits are in the new run."""
        return len(self._applied)

    @property
    def lost(self) -> list[str]:
        """The items and targets that had an edit, and that the new run lacks."""
        return sorted([*(edit.name for edit in self._pending.values()), *self._unmatched])

    def apply(self, item: FolderItem) -> FolderItem:
        if (edit := self._pending.pop(name_key(item.name), None)) is None:
            return item
        positions = _match_targets(edit.graph, item) if edit.labels else {}
        labels = {positions[old]: label for old, label in edit.labels.items() if old in positions}
        self._unmatched += [f"{edit.name}#{old}" for old in edit.labels if old not in positions]
        if edit.has_split or labels:
            self._applied.append(edit._replace(name=item.name, labels=labels, graph=None))
        item = replace(item, split=edit.split) if edit.has_split else item
        return _with_labels(item, labels) if labels else item

    def mark_earlier(self, manifest: Manifest) -> bool:
        """Mark the edits in the old manifest, so that a run that is cut short loses none.

        Return whether that changed the manifest.
        """
        before = manifest.edited_splits, manifest.edited_labels
        _mark(manifest, list(self._pending.values()))
        return before != (manifest.edited_splits, manifest.edited_labels)

    def mark_new(self, manifest: Manifest) -> dict[str, bytes]:
        """Mark the applied edits. It serves as the `final_files` of `folder_files`."""
        _mark(manifest, self._applied)
        return {}


def _mark(manifest: Manifest, edits: list[_Edit]) -> None:
    manifest.edited_splits = sorted(edit.name for edit in edits if edit.has_split)
    manifest.edited_labels = {edit.name: sorted(edit.labels) for edit in edits if edit.labels}


def _edits_in(gt: GtFolder) -> Iterator[_Edit]:
    marked = set(gt.manifest.edited_splits)
    for item in gt.items:
        has_split = item.name in marked or item.given_split != gt.manifest.splits.get(item.name)
        labels, graph = _edited_labels(item, gt.manifest.edited_labels.get(item.name, []))
        if has_split or labels:
            yield _Edit(item.name, has_split, item.given_split, labels, graph)


def _edited_labels(item: GtItem, marked: list[int]) -> tuple[dict[int, str], bytes | None]:
    # If its graph is damaged, any stated label may be an edit.
    labels, graph = {target or 0: label for target, label in item.stated_labels.items()}, None
    if labels or marked:
        with suppress(InputError):
            written = [target.label for target in decode_graph(item.graph.read())]
            labels = {
                position: item.label_of(position, label)
                for position, label in enumerate(written)
                if position in marked or item.label_of(position, label) != label
            }
            graph = item.graph.read() if labels else None
    return labels, graph


def _match_targets(earlier_graph: bytes | None, item: FolderItem) -> dict[int, int]:
    """Map each earlier target's position to its new one. Other options can add and drop targets."""
    new = decode_graph(item.files[GRAPH])
    old = decode_graph(earlier_graph) if earlier_graph else None
    if old is None or len(old) == len(new) == 1:
        return {position: position for position in range(len(new))}
    positions = {}
    for position, target in enumerate(old):
        overlaps = [_overlap(target.shape, other.shape) for other in new]
        if max(overlaps, default=0) > _MIN_OVERLAP:
            positions[position] = int(np.argmax(overlaps))
    return positions


def _overlap(first: Mask, second: Mask) -> float:
    if first.shape != second.shape:
        return 0
    return int((first & second).sum()) / max(int((first | second).sum()), 1)


def _with_labels(item: FolderItem, labels: dict[int, str]) -> FolderItem:
    graph, measures = json.loads(item.files[GRAPH]), [dict(row) for row in item.measures]
    for position, label in labels.items():
        graph["targets"][position]["label"] = measures[position]["label"] = label
    files = {**item.files, GRAPH: json.dumps(graph, separators=(",", ":")).encode()}
    return replace(item, files=files, measures=measures)
