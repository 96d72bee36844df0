"""Adds the strand labels of an imported network to its dataset's list of labels."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from midrib.errors import InputError
from midrib.formats.gt.swc_types import STANDARD_LABELS
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_settings import MOST_LABELS
from midrib.server.site import Site

_SMARTROOT_NAME = re.compile(r"(root|lat)_\d+")  # two roots may get the same one
_MOST_SINGLE_KINDS = 3  # such as one artery and one vein; a file with more names every strand


def register_strand_labels(
    site: Site, dataset_id: int, shapes: list[TargetShape], *, is_import: bool = True
) -> list[TargetShape]:
    """Add the new labels. One that differs only in letter case takes the list's spelling.

    A tracing's labels are added while there is room, the commonest first. The others, and its names
    for single strands, only stay on their strands. Only an import adds any, so that a label which a
    manager has taken off the list does not come back with a fix.
    """
    used = Counter(label for shape in shapes for label, _ in _lines_of(shape))
    if not used:
        return shapes
    names = _names_of_single_strands(shapes)
    with site.write() as db:
        dataset = lock_dataset(db, dataset_id)
        if dataset.structure == "shape":
            return shapes
        listed = {label.casefold(): label for label in dataset.labels}
        for label in sorted(used, key=lambda label: (-used[label], label)):
            listed.setdefault(label.casefold(), label)
        if is_import and len(listed) > MOST_LABELS and not all(map(_is_traced, shapes)):
            new = ", ".join(map(repr, list(listed.values())[len(dataset.labels) :]))
            raise InputError(
                f"A dataset has up to {MOST_LABELS} strand labels, so there is no room for {new}. "
                "Remove unused labels in the dataset's settings, and prepare the item again."
            )
        if is_import:
            added = list(listed.values())[len(dataset.labels) :]
            kinds = [label for label in added if label.casefold() not in names]
            dataset.labels = [*dataset.labels, *kinds][:MOST_LABELS]
    return [_with_listed_spelling(shape, listed) for shape in shapes]


def _names_of_single_strands(shapes: list[TargetShape]) -> set[str]:
    """Returns, in folded case, the labels that tell one traced strand from the others."""
    single, shared = set[str](), set(STANDARD_LABELS.values())
    for shape in filter(_is_traced, shapes):
        uses = Counter((label.casefold(), end) for label, ends in _lines_of(shape) for end in ends)
        loose_ends = Counter(label for (label, _), count in uses.items() if count % 2)
        for label, count in loose_ends.items():
            (single if count == 2 or _SMARTROOT_NAME.fullmatch(label) else shared).add(label)
    single -= shared
    numbered = {label for label in single if any(map(str.isdigit, label))}
    return single if len(single - numbered) > _MOST_SINGLE_KINDS else numbered


def _lines_of(target: TargetShape) -> list[tuple[str, Sequence[int]]]:
    """Returns the label and the two ends of each labelled link or segment."""
    if tracing := target.tracing:
        lines = zip(tracing.labels, tracing.links.tolist(), strict=True)
        return [(label, ends) for label, ends in lines if label]
    if network := target.network:
        return [(label, network.segments[at].nodes) for at, label in network.choice.labels]
    return []


def _is_traced(target: TargetShape) -> bool:
    return bool(target.tracing or (target.network and target.network.tracing))


def _with_listed_spelling(target: TargetShape, listed: dict[str, str]) -> TargetShape:
    if tracing := target.tracing:
        spelled = tuple(label and listed[label.casefold()] for label in tracing.labels)
        return replace(target, tracing=replace(tracing, labels=spelled))
    if target.network is None:
        return target
    labels: dict[str, list[int]] = {}
    for segment, label in target.network.choice.labels:
        labels.setdefault(listed[label.casefold()], []).append(segment)
    return replace(target, network=target.network.model_copy(update={"labels": labels}))
