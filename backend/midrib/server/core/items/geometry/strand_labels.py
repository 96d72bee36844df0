"""Adds the strand labels of an imported network to its dataset's list of labels."""

from collections import Counter
from dataclasses import replace

from midrib.errors import InputError
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_settings import MOST_LABELS
from midrib.server.site import Site


def register_strand_labels(
    site: Site, dataset_id: int, shapes: list[TargetShape], *, is_import: bool = True
) -> list[TargetShape]:
    """Add the new labels. One that differs only in letter case takes the list's spelling.

    A tracing may name every strand. Its labels are added while there is room, the commonest first,
    and the others stay on their strands. Only an import adds any, so that a label which a manager
    has taken off the list does not come back with a fix.
    """
    used = Counter(label for shape in shapes for label in _labels_of(shape))
    if not used:
        return shapes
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
            dataset.labels = list(listed.values())[:MOST_LABELS]
    return [_with_listed_spelling(shape, listed) for shape in shapes]


def _is_traced(target: TargetShape) -> bool:
    return bool(target.tracing or (target.network and target.network.tracing))


def _labels_of(target: TargetShape) -> list[str]:
    if target.tracing:
        return list(filter(None, target.tracing.labels))
    return [label for _, label in target.network.choice.labels] if target.network else []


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
