"""Each process loads a model once, when it first needs it."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from midrib.errors import ModelError
from midrib.models.segmentation.proposer import Proposer
from midrib.models.segmentation.trained_proposer import TrainedProposer, is_trained_model

if TYPE_CHECKING:
    from midrib.models.segmentation.sam import Sam

# A backlog of thousands must not try the same download thousands of times.
_SECONDS_BETWEEN_TRIES = 10

_Model = TypeVar("_Model")
_models: dict[tuple[str, ...], Any] = {}
_failures: dict[tuple[str, ...], tuple[float, str]] = {}


def proposer(name: str, sam_name: str) -> Proposer:
    if is_trained_model(name):
        return _once((name,), partial(TrainedProposer, name))
    # These take seconds to import.
    from midrib.models.segmentation.mask_rcnn import MaskRcnn, is_mask_rcnn
    from midrib.models.segmentation.refined_boxes import RefinedBoxes

    if is_mask_rcnn(name):
        return _once((name,), partial(MaskRcnn, name))
    return _once((name, sam_name), partial(RefinedBoxes, name, sam_name))


def sam(name: str) -> "Sam":
    from midrib.models.segmentation.sam import Sam

    return _once((name,), partial(Sam, name))


def _once(key: tuple[str, ...], load: Callable[[], _Model]) -> _Model:
    if key not in _models:
        if key in _failures and time.monotonic() < _failures[key][0]:
            raise ModelError(_failures[key][1])
        try:
            _models[key] = load()
        except ModelError as error:
            _failures[key] = time.monotonic() + _SECONDS_BETWEEN_TRIES, str(error)
            raise
    model: _Model = _models[key]
    return model
