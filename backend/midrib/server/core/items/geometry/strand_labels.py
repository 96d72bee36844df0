"""Adds the strand labels of an imported network to its dataset's list of labels."""

from dataclasses import replace

from midrib.errors import InputError
from midrib.formats.items.target_shape import TargetShape
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_settings import MOST_LABELS
from midrib.server.site import Site


def register_strand_labels(
    site: Site, dataset_id: int, shapes: list[TargetShape]
) -> list[TargetShape]:
    """Add the new labels. One that differs only in letter case takes the list's spelling."""
    used = {label for shape in shapes if shape.network for _, label in shape.network.choice.labels}
    if not used:
        return shapes
    with site.write() as db:
        dataset = lock_dataset(db, dataset_id)
        listed = {label.casefold(): label for label in dataset.labels}
        for label in sorted(used):
            listed.setdefault(label.casefold(), label)
        if len(listed) > MOST_LABELS:
            new = ", ".join(map(repr, list(listed.values())[len(dataset.labels) :]))
            raise InputError(
                f"A dataset has up to {MOST_LABELS} strand labels, so there is no room for {new}. "
                "Remove unused labels in the dataset's settings, and prepare the item again."
            )
        dataset.labels = list(listed.values())
    return [_with_listed_spelling(shape, listed) for shape in shapes]


def _with_listed_spelling(target: TargetShape, listed: dict[str, str]) -> TargetShape:
    if target.network is None:
        return target
    labels: dict[str, list[int]] = {}
    for segment, label in target.network.choice.labels:
        labels.setdefault(listed[label.casefold()], []).append(segment)
    return replace(target, network=target.network.model_copy(update={"labels": labels}))
