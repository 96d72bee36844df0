"""Makes an item's proposals from what its files say."""

import numpy as np

from midrib.choices import ONE_SHAPE
from midrib.formats.files.rle import Rle
from midrib.formats.predictions.predicted import Predicted, PredictedObject, Reading
from midrib.formats.stored.outlines import Proposal
from midrib.skeleton.shapes.dividing import divide


def proposals_from(found: Predicted, reading: Reading) -> list[Proposal]:
    """A network has one, and shapes have one each, the surest first. No score counts as 1."""
    objects = found.objects
    if reading.options.structure != "shape":
        objects = _as_one(objects, reading, found.notes)
    elif found.is_undivided and reading.options.masks not in ONE_SHAPE:
        _, shapes = divide(objects[0].shape.decode())
        objects = [objects[0]._replace(shape=Rle.of(shape)) for shape in shapes]
    proposals = [Proposal(label=o.label, score=_score(o), shape=o.shape) for o in objects]
    if found.drawn is not None and reading.options.structure != "shape":
        for proposal in proposals:
            proposal.drawn = Rle.of(found.drawn & proposal.shape.decode())
    return sorted(proposals, key=lambda proposal: -proposal.score)


def _score(found: PredictedObject) -> float:
    return 1 if found.score is None else found.score


def _as_one(
    objects: list[PredictedObject], reading: Reading, notes: list[str]
) -> list[PredictedObject]:
    """Nobody can drop one of them afterwards, so the unlikely ones are left out here."""
    if len(objects) <= 1:
        return objects
    lowest = min(reading.threshold, max(map(_score, objects)))
    if len(kept := [each for each in objects if _score(each) >= lowest]) < len(objects):
        notes.append(reading.threshold_note)
    union = np.zeros(reading.size[::-1], np.bool_)
    for each in kept:
        union |= each.shape.decode()
    score = np.average([*map(_score, kept)], weights=[each.shape.area for each in kept])
    label = kept[0].label if len({each.label for each in kept}) == 1 else ""
    return [PredictedObject(label, Rle.of(union), round(float(score), 4))]
