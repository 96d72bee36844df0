"""A picture with its truth.

The skeleton is kept as points, so turning and scaling do not blur it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import cv2
import numpy as np

from midrib.formats.gt.graph import TargetTruth
from midrib.skeleton.arrays import Bytes, Floats, Mask, Singles, Size

_SPACING = 0.7  # px between the points that are drawn, so that no line has a gap


@dataclass(frozen=True)
class TrainingExample:
    picture: Bytes  # H x W x 3
    shape: Bytes  # 255 for the objects, which do not touch
    branches: list[Floats]  # each is N x 3 of x, y and radius
    endpoints: Floats  # N x 2
    junctions: Floats
    padding_colour: tuple[int, int, int]  # the colour beyond the picture's edge
    ignored: Bytes | None = None  # above 0 where nothing is to be learned

    @classmethod
    def of(
        cls,
        picture: Bytes,
        targets: Sequence[TargetTruth],
        padding_colour: tuple[int, int, int],
        ignored: Mask | None = None,
    ) -> Self:
        return cls(
            picture,
            _separated_union(targets, picture.shape[:2]),
            [
                np.column_stack(branch)
                for target in targets
                for branch in target.branches
                if len(branch[0])
            ],
            np.array([point for target in targets for point in target.endpoints], float).reshape(
                -1, 2
            ),
            np.array([point for target in targets for point in target.junctions], float).reshape(
                -1, 2
            ),
            padding_colour,
            None if ignored is None else ignored * np.uint8(255),
        )

    @property
    def size(self) -> Size:
        return self.shape.shape[1], self.shape.shape[0]

    def resized(self, size: Size) -> "TrainingExample":
        across, down = np.divide(size, self.size)
        matrix = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2]])
        return self._with(resize(self.picture, size), partial(resize, size=size), matrix)

    def transformed(self, matrix: Floats, size: Size) -> "TrainingExample":
        """Applies a 2 x 3 affine matrix that keeps angles."""
        picture = cv2.warpAffine(self.picture, matrix, size, borderValue=self.padding_colour)

        def warp(mask: Bytes) -> Bytes:
            return np.asarray(cv2.warpAffine(mask, matrix, size), np.uint8)

        return self._with(np.asarray(picture, np.uint8), warp, matrix)

    @cached_property
    def radii(self) -> Singles:
        """A map of the skeleton's radii, with 0 off the skeleton."""
        radii = np.zeros(self.shape.shape, np.float32)
        if self.branches:
            points = np.vstack([resample_line(branch, _SPACING) for branch in self.branches])
            points = points[self.contains(points)]
            x, y = np.rint(points[:, :2]).astype(int).T
            radii[y, x] = np.maximum(points[:, 2], 0.5)
        return radii

    def contains(self, points: Floats) -> np.typing.NDArray[np.bool_]:
        pixels = np.rint(points[..., :2])
        return np.asarray(((pixels >= 0) & (pixels < self.size)).all(axis=-1))

    def ignores(self, points: Floats) -> Mask:
        is_ignored = np.zeros(len(points), np.bool_)
        if self.ignored is not None:
            inside = self.contains(points)
            x, y = np.rint(points[inside, :2]).astype(int).T
            is_ignored[inside] = self.ignored[y, x] > 0
        return is_ignored

    def _with(
        self, picture: Bytes, warp: Callable[[Bytes], Bytes], matrix: Floats
    ) -> "TrainingExample":
        scale = np.sqrt(abs(np.linalg.det(matrix[:, :2])))

        def move(points: Floats) -> Floats:
            positions = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
            return np.column_stack([positions, points[:, 2:] * scale])

        branches = [move(branch) for branch in self.branches]
        ends, forks = move(self.endpoints), move(self.junctions)
        shape, ignored = warp(self.shape), None if self.ignored is None else warp(self.ignored)
        return TrainingExample(picture, shape, branches, ends, forks, self.padding_colour, ignored)


def resample_line(points: Floats, max_spacing: float) -> Floats:
    """Returns evenly spaced points along a line, with both ends, at most `max_spacing` apart."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T)))
    positions = np.linspace(0, along[-1], int(np.ceil(along[-1] / max_spacing)) + 1)
    return np.column_stack([np.interp(positions, along, column) for column in points.T])


def scaled_size(size: Size, longer_side: int) -> Size:
    width, height = (max(round(side * longer_side / max(size)), 1) for side in size)
    return width, height


def resize(picture: Bytes, size: Size) -> Bytes:
    how = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, size, interpolation=how), np.uint8)


def _separated_union(targets: Sequence[TargetTruth], extent: tuple[int, ...]) -> Bytes:
    """Leaves a gap between objects that touch, since their union would have a different axis."""
    union = np.zeros(extent, np.uint8)
    gap = np.ones((2 * max(max(extent) // 200, 1) + 1,) * 2, np.uint8)
    for target in sorted(targets, key=lambda target: -np.count_nonzero(target.shape)):
        if len(targets) > 1:
            union[cv2.dilate(target.shape.astype(np.uint8), gap) > 0] = 0
        union[target.shape] = 255
    return union
