"""Builds an axis from an imported skeleton, so that it can be pruned like any other."""

import numpy as np
from scipy import ndimage
from skimage.morphology import thin

from midrib.skeleton.arrays import Ints, Mask
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.axis.medial import Frame, axis_of_grid
from midrib.skeleton.kernels.tracing import count_neighbours, thin_to_tips


def axis_of_skeleton(shape: Mask, skeleton: Mask) -> Axis:
    """Thins the skeleton and changes nothing else. Points outside the shape get radius 0."""
    height, width = shape.shape
    frame = Frame(-1, -1, width + 2, height + 2)
    (crop,) = ndimage.find_objects((shape | skeleton).astype(np.uint8))
    thinned = np.zeros(shape.shape, np.uint8)
    thinned[crop] = thin(skeleton[crop])

    grid = np.pad(thinned, 1).ravel()
    pixels = np.flatnonzero(grid).astype(np.int32)
    is_end = count_neighbours(grid, frame.width, pixels) == 1
    pixels = pixels[thin_to_tips(grid, frame.width, pixels, is_end)]
    return axis_of_grid(shape, frame, grid, pixels, np.pad(depths_in(shape), 1).ravel())


def depths_in(shape: Mask) -> Ints:
    """Returns each pixel's squared distance to the background."""
    depths = np.zeros(shape.shape, np.int32)
    for crop in ndimage.find_objects(shape.astype(np.uint8)):
        distances = ndimage.distance_transform_edt(np.pad(shape[crop], 1))
        depths[crop] = np.rint(distances**2)[1:-1, 1:-1]
    return depths
