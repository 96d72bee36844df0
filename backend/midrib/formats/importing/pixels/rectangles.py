"""Recognises rectangles in a picture, which may be a figure's frame and not an object."""

import cv2
import numpy as np

from midrib.skeleton.arrays import Mask


def is_box(shape: Mask) -> bool:
    return bool(np.array_equal(shape, _box_round(shape)))


def is_framed(shape: Mask) -> bool:
    """Tells whether the shape is a large rectangular border with holes in it."""
    box = _box_round(shape)
    return bool(box.mean() > 0.3 and shape[rim_of(box)].all() and not shape[box].all())


def rim_of(shape: Mask) -> Mask:
    inside = cv2.erode(shape.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,))
    return np.logical_xor(shape, inside)


def _box_round(shape: Mask) -> Mask:
    left, top, width, height = cv2.boundingRect(shape.view(np.uint8))
    box = np.zeros_like(shape)
    box[top : top + height, left : left + width] = True
    return box
