"""Light SVG drawings of shapes and skeletons, for galleries."""

from collections.abc import Iterable

import cv2
import numpy as np
from cv2.typing import MatLike

from midrib.server.items.schemas import Sketch
from midrib.skeleton.arrays import Mask
from midrib.skeleton.pixels import Skeleton

_DETAIL = 500  # a line strays by no more than a pixel, or this fraction of the drawing


def sketch_target(shape: Mask, skeleton: Skeleton) -> Sketch:
    grid = shape.astype(np.uint8)
    left, top, width, height = cv2.boundingRect(grid)
    contours, _ = cv2.findContours(grid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return Sketch(
        box=(left, top, width, height),
        outline=_path(contours, max(width, height), closed=True),
        skeleton=sketch_skeleton(skeleton),
    )


def sketch_skeleton(skeleton: Skeleton) -> str:
    lines = [branch.points for branch in skeleton.branches]
    return _path(lines, int(np.ptp(np.concatenate(lines), axis=0).max()), closed=False)


def _path(lines: Iterable[MatLike], size: int, *, closed: bool) -> str:
    commands = []
    for line in lines:
        ring = closed or (len(line) > 2 and np.array_equal(line[0], line[-1]))
        corners = cv2.approxPolyDP(line, max(0.8, size / _DETAIL), ring)
        ending = "z" if ring or len(corners) == 1 else ""
        commands.append(f"M{' '.join(map(str, corners.ravel().tolist()))}{ending}")
    return "".join(commands)
