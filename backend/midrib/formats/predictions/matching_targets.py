"""Works out which of an item's targets each shape of a corrected mask stands for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pycocotools import mask as coco_mask

from midrib.choices import ONE_SHAPE
from midrib.formats.files.rle import Rle
from midrib.formats.predictions.predicted import Predicted, PredictedObject, Reading
from midrib.skeleton.arrays import Mask
from midrib.skeleton.shapes.dividing import divide

# IoUs. Half of a target that is split in two has about 0.5, and a neighbour next to none.
_SAME_OBJECT, _SAME_AS_DROPPED = 0.2, 0.5


class PresentTarget(NamedTuple):
    shape: Mask
    given: Mask | None  # as its file or its outliner gave it, before cleaning and repairs
    is_dropped: bool


class MatchedTargets(NamedTuple):
    successors: dict[int, Mask]  # by the present target's position; one that is missing here goes
    further: list[PredictedObject]


def match_targets(
    present: Sequence[PresentTarget], found: Predicted, reading: Reading
) -> MatchedTargets:
    """A target stays as it is if the files ignore it, as an export does with an unusable one."""
    objects = [o for o in found.objects if o.score is None or o.score >= reading.threshold]
    if len(objects) < len(found.objects):
        found.notes.append(reading.threshold_note)
    if found.is_undivided and present and reading.is_foreground_usual:
        objects = [_right_way_round(objects[0], present, found.notes)]
    options = reading.options
    is_one_shape = options.masks in ONE_SHAPE and not options.is_masks_implied
    if found.is_undivided and len(present) > 1 and not is_one_shape:
        matched = _divided(present, objects[0].shape.decode(), options.structure == "shape")
    else:
        matched = _paired(present, objects, found.notes)
    for position, target in enumerate(present):
        is_ignored = found.ignored is not None and _lies_in(target.shape, found.ignored)
        if target.is_dropped or (is_ignored and position not in matched.successors):
            matched.successors[position] = target.shape
    return matched


def _right_way_round(
    found: PredictedObject, present: Sequence[PresentTarget], notes: list[str]
) -> PredictedObject:
    """An export is light on dark, also where the dataset's own masks are dark on light."""
    other, old = ~found.shape.decode(), np.logical_or.reduce([each.shape for each in present])
    if not (_lies_in(other, old) and _lies_in(old, other)):
        return found
    notes.append("Its other tone fits its item, and is read as the shape. See --foreground.")
    return found._replace(shape=Rle.of(other))


def _lies_in(shape: Mask, region: Mask) -> bool:
    return bool(2 * np.count_nonzero(shape & region) > np.count_nonzero(shape))


def _divided(present: Sequence[PresentTarget], mask: Mask, finds_objects: bool) -> MatchedTargets:
    """One mask for several targets, as an export's `shape/NAME.png` is, does not make them one."""
    known = {
        position: target.shape
        for position, target in enumerate(present)
        if not target.is_dropped or _lies_in(target.shape, mask)
    }
    parts, further = divide(mask, list(known.values()), finds_objects=finds_objects)
    successors = {at: part for at, part in zip(known, parts, strict=True) if part.any()}
    return MatchedTargets(successors, [PredictedObject("", Rle.of(shape)) for shape in further])


def _paired(
    present: Sequence[PresentTarget], objects: list[PredictedObject], notes: list[str]
) -> MatchedTargets:
    """The pairs that overlap most come first. A lone shape stands for a lone target anyway."""
    if not (present and objects):
        return MatchedTargets({}, objects)
    shapes = [each.shape.model_dump() for each in objects]

    def overlaps_with(masks: list[Mask]) -> np.ndarray:
        encoded = [Rle.of(mask).model_dump() for mask in masks]
        return np.asarray(coco_mask.iou(encoded, shapes, [0] * len(shapes)))

    overlaps = np.maximum(
        overlaps_with([target.shape for target in present]),
        overlaps_with([t.shape if t.given is None else t.given for t in present]),
    )
    is_lone = len(objects) == 1 == sum(not target.is_dropped for target in present)
    lowest = [_SAME_AS_DROPPED if t.is_dropped else 0 if is_lone else _SAME_OBJECT for t in present]
    pairs = np.argwhere(overlaps >= np.array(lowest)[:, None]).tolist()
    successors, further = dict[int, Mask](), dict(enumerate(objects))
    for position, number in sorted(pairs, key=lambda pair: -overlaps[*pair]):
        if position not in successors and number in further:
            successors[position] = further.pop(number).shape.decode()
            if present[position].is_dropped:
                notes.append("A target that a manager has dropped stays dropped.")
    return MatchedTargets(successors, list(further.values()))
