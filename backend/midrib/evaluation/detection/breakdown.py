"""Breaks a detector's score down by the label or the size of the targets.

Every pixel that the whole score counts is given to one target, or to the background. A true pixel
belongs to the target whose skeleton it is on. A detected pixel belongs to the smallest target that
it lies in, or else to the nearest target within the tolerance, or else to the background.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from midrib.choices import Grouping, Metric
from midrib.errors import InputError
from midrib.evaluation.detection.results import Breakdown, GroupScores
from midrib.evaluation.detection.scoring import (
    ScoringProtocol,
    curve_point,
    detected_for_aep,
)
from midrib.evaluation.detection.truth import Truth
from midrib.evaluation.kernels.thinning import thin
from midrib.evaluation.threads import in_threads
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.predictions.skeleton_maps import MapPair
from midrib.skeleton.arrays import Ints, Mask

# COCO's classes, each with the least area in pixels that is too large for it.
_SIZES = {"small": 32**2, "medium": 96**2, "large": np.inf}
_BACKGROUND = -1


@dataclass
class ImageGroups:
    """What one picture adds to each group."""

    targets: Counter[str] = field(default_factory=Counter)
    true: Counter[str] = field(default_factory=Counter)  # pixels, as are the next three
    found: Counter[str] = field(default_factory=Counter)
    wrong: Counter[str] = field(default_factory=Counter)
    background: int = 0
    distances: dict[str, tuple[float, float]] = field(default_factory=dict)  # AEP, both ways


def check_groupable(pairs: Sequence[MapPair], by: Grouping) -> None:
    if not all(pair.item for pair in pairs):
        raise InputError(
            f"--by {by} needs each target's {'label' if by == 'label' else 'shape'}, so the truth "
            "must be a whole GT folder, with its graph/. `midrib skeletonize` makes one."
        )
    if by == "label" and not any(target.label for pair in pairs for target in _targets_of(pair)):
        raise InputError(
            "No target of the truth has a label. Fill in the column label of its measures.csv, "
            "or choose --by size."
        )


def group_images(
    pairs: Sequence[MapPair],
    by: Grouping,
    metric: Metric,
    protocol: ScoringProtocol,
    level: float,
    threads: int,
) -> Iterator[ImageGroups]:
    """`level` is the threshold that is best for the whole dataset."""
    return in_threads(partial(_group_image, by, metric, protocol, level), pairs, threads)


def summarize_groups(images: Iterable[ImageGroups], by: Grouping, metric: Metric) -> Breakdown:
    total, distances = ImageGroups(), defaultdict(list)
    for image in images:
        for name in ("targets", "true", "found", "wrong"):
            getattr(total, name).update(getattr(image, name))
        total.background += image.background
        for name, both_ways in image.distances.items():
            distances[name].append(both_ways)
    groups = {}
    for name in (
        [size for size in _SIZES if total.targets[size]] if by == "size" else sorted(total.targets)
    ):
        groups[name] = group = GroupScores(targets=total.targets[name])
        found, true = total.found[name], total.true[name]
        if metric == "f1" and (true or total.wrong[name]):
            # The matching is one to one, so as many detections are right as true pixels are found.
            point = curve_point(0, np.array([found, found + total.wrong[name], found, true]))
            group.f1, group.precision, group.recall = point.f1, point.precision, point.recall
            group.true_pixels, group.found_pixels = true, found
            group.wrong_pixels = total.wrong[name]
        elif distances[name]:
            group.aep, group.aep_reverse = map(fmean, zip(*distances[name], strict=True))
    return Breakdown(by=by, groups=groups, background_pixels=total.background)


def _group_image(
    by: Grouping, metric: Metric, protocol: ScoringProtocol, level: float, pair: MapPair
) -> ImageGroups:
    try:
        truth = Truth.read(pair, protocol.tolerance, [])
    except InputError:
        return ImageGroups()  # the whole score reports it, and leaves it out too
    targets, drawn = _targets_of(pair), truth.drawn[0]
    if any(target.shape.shape != truth.extent for target in targets):
        raise InputError(f"The graph and the skeleton of {pair.name} differ in size.")
    detected = np.zeros_like(drawn)
    with suppress(InputError):  # a missing or refused prediction has found nothing
        if pair.predictions:
            ridges = protocol.ridges(pair.read_detection(truth.extent, thin))
            detected = (
                protocol.skeleton(ridges, level, protocol.dots(truth.thinned))
                if metric == "f1"
                else detected_for_aep(ridges, truth, protocol)
            )
    names = [target.label if by == "label" else _size_of(target) for target in targets]
    groups, counted = ImageGroups(Counter(names)), truth.counted(detected)
    owners = _owners(targets, list(map(names.index, names)), truth.extent)
    true_owners = _nearest_owners(owners, truth.counted(drawn), np.inf)
    owners = _nearest_owners(owners, counted, protocol.tolerance * truth.diagonal)
    _, wrong, (found,), (missed,) = truth.match(detected)
    groups.background = int(
        np.count_nonzero(owners[wrong if metric == "f1" else counted] == _BACKGROUND)
    )
    for name in groups.targets:
        is_true, is_detected = true_owners == names.index(name), owners == names.index(name)
        if metric == "f1":
            groups.found[name] = int(np.count_nonzero(found & is_true))
            groups.true[name] = groups.found[name] + int(np.count_nonzero(missed & is_true))
            groups.wrong[name] = int(np.count_nonzero(wrong & is_detected))
        elif is_true.any() and is_detected.any():
            groups.distances[name] = (
                truth.mean_distance(is_detected, drawn),
                truth.mean_distance(is_true, detected),
            )
        elif is_true.any():  # as for a picture with no prediction
            groups.distances[name] = truth.diagonal, truth.diagonal
    return groups


def _targets_of(pair: MapPair) -> list[TargetTruth]:
    assert pair.item
    try:
        return pair.item.read_targets()
    except InputError as error:
        raise InputError(f"The truth: {pair.item.graph.path}: {error}") from error


def _size_of(target: TargetTruth) -> str:
    return next(name for name, limit in _SIZES.items() if np.count_nonzero(target.shape) < limit)


def _owners(targets: Sequence[TargetTruth], groups: Sequence[int], extent: Sequence[int]) -> Ints:
    """Maps each pixel to its target's group. A cup on a table is the cup's, and not the table's."""
    owners = np.full(extent, _BACKGROUND, np.int32)
    pairs = sorted(zip(targets, groups, strict=True), key=lambda pair: -pair[0].shape.sum())
    for target, group in pairs:
        owners[target.shape] = group
    for target, group in pairs:
        owners[target.skeleton] = group
    return owners


def _nearest_owners(owners: Ints, pixels: Mask, reach: float) -> Ints:
    """Returns the owners of those pixels alone. One that has none takes the nearest in reach."""
    chosen = np.where(pixels, owners, np.int32(_BACKGROUND))
    outside, is_owned = np.argwhere(pixels & (owners == _BACKGROUND)), owners != _BACKGROUND
    if len(outside) and is_owned.any():
        # The nearest pixel of a region is on its edge.
        edge = np.argwhere(is_owned & ~ndimage.binary_erosion(is_owned))
        distances, nearest = KDTree(edge).query(outside)
        is_near = distances <= reach
        chosen[*outside[is_near].T] = owners[*edge[nearest[is_near]].T]
    return chosen
