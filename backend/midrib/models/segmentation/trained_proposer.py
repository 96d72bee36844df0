"""Proposes targets with a model from `midrib train`, or one that a dataset has trained."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.errors import InputError
from midrib.formats.stored.model_card import CARD, CHECKPOINT, MODELS
from midrib.formats.stored.outlines import Proposal
from midrib.models.detectors.detector import SHAPE_FINDERS, load_detector
from midrib.models.devices import explaining_out_of_memory
from midrib.models.segmentation.runtime import DEVICE


def is_trained_model(name: str) -> bool:
    path = Path(name)
    return path.suffix.lower() == ".zip" or any(
        (path / file).exists() for file in (CARD, CHECKPOINT)
    )


class TrainedProposer:
    def __init__(self, name: str) -> None:
        if not Path(name).exists():
            raise InputError(f"There is no file {name}.")
        self._detector, card = load_detector(Path(name), DEVICE)
        if card.settings.model not in SHAPE_FINDERS:
            raise InputError(
                f"{MODELS[card.settings.model].title} finds skeletons and no shapes. Use `midrib "
                f"detect` with it, or train the model {' or '.join(SHAPE_FINDERS)}."
            )
        self._threshold, self._is_drawn = card.threshold, card.subject.has_drawn_widths
        self._label = "object" if card.subject.structure == "shape" else "strands"

    def propose(self, photographs: Sequence[Image.Image]) -> list[list[Proposal]]:
        with explaining_out_of_memory():
            outputs = (self._detector.detect(np.asarray(picture)) for picture in photographs)
            found = [each.proposals(self._threshold, is_drawn=self._is_drawn) for each in outputs]
        return [[one.model_copy(update={"label": self._label}) for one in each] for each in found]
