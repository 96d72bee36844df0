"""Draws shapes and skeletons as small SVG paths, for galleries."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from cv2.typing import MatLike

from midrib.choices import Flaw
from midrib.server.core.sketch import FlawView, Sketch
from midrib.skeleton.arrays import Mask
from midrib.skeleton.pruned_skeleton import Skeleton

_DETAIL = 500  # a line is off by at most a pixel, or by 1/500 of the drawing
_MAX_FLAWS = 40  # of each kind, smallest first


def sketch_target(shape: Mask, skeleton: Skeleton) -> Sketch:
    grid = shape.astype(np.uint8)
    left, top, width, height = cv2.boundingRect(grid)
    contours, _ = cv2.findContours(grid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # Simplifying must not make the two edges of a thin stroke cross.
    perimeter = sum(cv2.arcLength(contour, closed=True) for contour in contours)
    mean_width = 2 * int(np.count_nonzero(grid)) / max(perimeter, 1)
    size = min(max(width, height), round(_DETAIL * mean_width / 8))
    return Sketch(
        box=(left, top, width, height),
        outline=_path(contours, size, closed=True),
        skeleton=sketch_skeleton(skeleton),
    )


def sketch_skeleton(skeleton: Skeleton) -> str:
    lines = [branch.points for branch in skeleton.branches]
    size = int(np.ptp(np.concatenate(lines), axis=0).max())
    radius = float(np.concatenate([branch.radii for branch in skeleton.branches]).mean())
    return _path(lines, min(size, round(_DETAIL * radius / 3)), closed=False)


def sketch_flaws(shape: Mask) -> list[FlawView]:
    left, top, width, height = cv2.boundingRect(shape.astype(np.uint8))
    framed = np.pad(shape[top : top + height, left : left + width], 1)
    corner = (left - 1, top - 1)
    return [*_flaws("hole", ~framed, corner), *_flaws("speck", framed, corner)]


def _flaws(kind: Flaw, regions: Mask, corner: tuple[int, int]) -> Iterator[FlawView]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        regions.astype(np.uint8), connectivity=4 if kind == "hole" else 8
    )
    by_area = (np.argsort(stats[1:, cv2.CC_STAT_AREA], kind="stable") + 1).tolist()
    by_area.remove(labels[0, 0] if kind == "hole" else by_area[-1])  # the outside, or the body
    for label in by_area[:_MAX_FLAWS]:
        left, top, width, height, area = stats[label].tolist()
        region = (labels[top : top + height, left : left + width] == label).astype(np.uint8)
        offset = (corner[0] + left, corner[1] + top)
        contours, _ = cv2.findContours(
            region, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=offset
        )
        x, y = contours[0][0, 0].tolist()
        outline = _path(contours, max(regions.shape), closed=True)
        yield FlawView(kind=kind, point=(x, y), area=area, outline=outline)


def _path(lines: Iterable[MatLike], size: int, *, closed: bool) -> str:
    commands = []
    for line in lines:
        ring = closed or (len(line) > 2 and np.array_equal(line[0], line[-1]))
        corners = cv2.approxPolyDP(line, max(0.8, size / _DETAIL), ring)
        ending = "z" if ring or len(corners) == 1 else ""
        commands.append(f"M{' '.join(map(str, corners.ravel().tolist()))}{ending}")
    return "".join(commands)
