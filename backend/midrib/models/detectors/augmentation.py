"""Augments training pictures with random turns, flips, scales and colours."""

from dataclasses import replace

import cv2
import numpy as np

from midrib.models.detectors.training_example import TrainingExample
from midrib.skeleton.arrays import Floats, Size

_SCALES = 0.75, 1.3
_BRIGHTNESS, _CONTRAST, _SATURATION, _TINT = 25, 0.3, 0.6, 0.12


def random_view(
    example: TrainingExample, side: int, turn: float, random: np.random.Generator, *, recolour: bool
) -> TrainingExample:
    """Returns a randomly transformed square crop with that side."""
    scale = np.exp(random.uniform(*np.log(_SCALES)))
    leeway = np.abs(np.array(example.size) - side / scale) / 2 + side / 16
    centre = (np.array(example.size) - 1) / 2 + random.uniform(-leeway, leeway)
    mirror = (random.choice([-1, 1]), 1)
    view = example.transformed(
        affine_matrix(centre, (side, side), random.uniform(-turn, turn), scale * np.array(mirror)),
        (side, side),
    )
    return _recoloured(view, random) if recolour else view


def affine_matrix(centre: Floats, size: Size, degrees: float, scales: Floats) -> Floats:
    """Returns the matrix that turns and scales about `centre`, and centres that in `size`."""
    linear = np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, 1))[:, :2] * scales
    return np.column_stack([linear, (np.array(size) - 1) / 2 - linear @ centre])


def _recoloured(view: TrainingExample, random: np.random.Generator) -> TrainingExample:
    saturation = 1 + random.uniform(-_SATURATION, _SATURATION)
    gains = 1 + random.uniform(-_CONTRAST, _CONTRAST) + random.uniform(-_TINT, _TINT, (3, 1))
    mixing = gains * (saturation * np.eye(3) + (1 - saturation) / 3)
    offsets = 128 * (1 - gains) + random.uniform(-_BRIGHTNESS, _BRIGHTNESS)
    picture = cv2.transform(view.picture, np.hstack([mixing, offsets]))
    return replace(view, picture=np.asarray(picture, np.uint8))
