"""Cuts training pictures into windows, and draws each step's patches from those."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np

from midrib.errors import InputError
from midrib.evaluation.duplicates import key_of_pixels
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.stored.model_card import THIN_STEPS_PER_EPOCH, RunSettings, TrainingData
from midrib.models.detectors.augmentation import affine_matrix
from midrib.models.detectors.scoring import ReportProgress
from midrib.models.detectors.thin.contrast import (
    BEYOND,
    CHANNELS,
    UNIT,
    ZERO,
    Box,
    Contrast,
    overlap,
)
from midrib.models.detectors.thin.masked_picture import MaskedPicture
from midrib.skeleton.arrays import Bytes, Floats, Mask, Singles

_BATCH, _SIDE = 8, 64
_SCALES = 0.8, 1.25
_STRETCH = 0.12
_GAIN, _TINT, _LIGHT = 0.3, 0.2, 0.3
_NOISE, _NOISY_SHARE = 0.6, 0.5
_GREY_SHARE, _CUT_SHARE = 0.1, 0.15

# A picture is divided into cells. A window is a cell with a margin, into which its patches reach.
_CELL, _MARGIN = 128, 48
_WINDOW = _CELL + 2 * _MARGIN
_LAYERS = 2, _WINDOW, _WINDOW, CHANNELS  # the input and the truth
_RIM = 8
_MAX_WINDOWS = 2000  # of all pictures together: 800 MB on disk

# A patch lies on a strand, on something else that stands out, or anywhere. These are their shares.
_PLACES = 0.55, 0.3, 0.15
_CENTRES = 64  # of each of the three in a window


class Patch(NamedTuple):
    picture: Bytes  # as `Contrast` gives it
    truth: Bytes  # H x W x 3, from 0 to 255: the shape, its centre line widened, and what counts


class _Centres(NamedTuple):
    """Where in one window a patch may be centred. Both have a row for each of `_PLACES`."""

    points: np.typing.NDArray[np.uint8]  # _CENTRES times x and y
    weights: Floats


class PatchSource:
    """Keeps the windows in a temporary file, so that memory does not grow with the pictures."""

    steps_per_epoch: float = THIN_STEPS_PER_EPOCH

    def __init__(self, settings: RunSettings) -> None:
        self._settings, self._file = settings, tempfile.TemporaryFile()  # noqa: SIM115
        self._centres, self._noise = list[_Centres](), _noise()
        self._chances = np.zeros(0)  # added up, over the places and the windows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def fill(
        self, readers: Sequence[Callable[[], MaskedPicture]], report: ReportProgress
    ) -> TrainingData:
        digest, random, keys = hashlib.sha256(), np.random.default_rng(0), set[str]()
        for done, read in enumerate(readers):
            report(done, len(readers))
            room = max((_MAX_WINDOWS - len(self._centres)) // (len(readers) - done), 2)
            digest.update(self._add(sample := read(), room, random))
            keys.add(key_of_pixels(sample.picture))
            del sample  # before the next is read
        weights = np.reshape([centres.weights for centres in self._centres], (-1, len(_PLACES)))
        if not (totals := weights.sum(axis=0))[0]:
            raise InputError("No picture to train on has a shape outside its ignore region.")
        self._chances = np.cumsum(weights / np.maximum(totals, 1e-9) * _PLACES)
        return TrainingData(
            sha256=digest.hexdigest(), pictures=len(readers), picture_keys=sorted(keys)
        )

    def views(self, step: int) -> list[Patch]:
        random = np.random.default_rng([self._settings.seed, step])
        drawn = np.searchsorted(self._chances, random.random(_BATCH) * self._chances[-1], "right")
        return [self._patch(*divmod(int(each), len(_PLACES)), random) for each in drawn]

    def _add(self, sample: MaskedPicture, room: int, random: np.random.Generator) -> bytes:
        """Stores up to `room` windows of the picture, and returns their digest."""
        extent, digest = sample.picture.shape[:2], hashlib.sha256(sample.name.encode())
        if any(mask is not None and mask.shape != extent for mask in sample[2:]):
            raise InputError(f"The shape of {sample.name} is of another size than its picture.")
        contrast = Contrast(sample.picture)
        for top, left in _chosen_cells(sample, room, random):
            corner = top - _MARGIN, left - _MARGIN
            window = np.stack([contrast.window(*corner, _WINDOW, _WINDOW), _truth(sample, *corner)])
            self._centres.append(_centres_of(window, random))
            self._file.write(window.data)
            digest.update(window.data)
        return digest.digest()

    def _patch(self, index: int, place: int, random: np.random.Generator) -> Patch:
        window = np.empty(_LAYERS, np.uint8)
        self._file.seek(index * window.size)
        self._file.readinto(window.data)
        centre = self._centres[index].points[place, random.integers(_CENTRES)] + _MARGIN
        if random.random() < _CUT_SHARE:
            _cut_off(window, int(centre[0]), int(centre[1]), random)
        scales = np.exp(random.uniform(*np.log(_SCALES)) + random.uniform(-_STRETCH, _STRETCH, 2))
        matrix = affine_matrix(
            centre + random.uniform(-_SIDE / 4, _SIDE / 4, 2),
            (_SIDE, _SIDE),
            random.uniform(-self._settings.turn, self._settings.turn),
            scales * [1 if random.random() < 0.5 else -1, 1],
        )
        # Linear interpolation would smooth away the noise that the model must learn to ignore.
        picture = cv2.warpAffine(
            window[0], matrix, (_SIDE, _SIDE), None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT
        )
        truth = cv2.warpAffine(window[1], matrix, (_SIDE, _SIDE))[..., :3]
        recoloured = cv2.transform(picture, _colour_change(random))
        if random.random() < _NOISY_SHARE:
            y, x = random.integers(_SIDE, size=2)
            noise = self._noise[y : y + _SIDE, x : x + _SIDE]
            recoloured = cv2.addWeighted(recoloured, 1, noise, random.random(), 0, dtype=cv2.CV_8U)
        return Patch(np.asarray(recoloured, np.uint8), np.asarray(truth, np.uint8))


def _chosen_cells(
    sample: MaskedPicture, room: int, random: np.random.Generator
) -> list[tuple[int, int]]:
    """If there is no room for all cells, up to two thirds of it go to those with a strand."""
    with_strand, without = list[tuple[int, int]](), list[tuple[int, int]]()
    for top in range(0, sample.shape.shape[0], _CELL):
        for left in range(0, sample.shape.shape[1], _CELL):
            shape, counted = _shape_and_counted(
                sample, np.s_[top : top + _CELL, left : left + _CELL]
            )
            if counted.any():
                (with_strand if shape.any() else without).append((top, left))
    random.shuffle(with_strand)
    random.shuffle(without)
    return (with_strand[: max(2 * room // 3, room - len(without))] + without)[:room]


def _shape_and_counted(sample: MaskedPicture, box: Box) -> tuple[Mask, Mask]:
    """What is drawn in an ignore region is left out, or it would bend the lines beside it."""
    shape = sample.shape[box]
    counted = np.ones_like(shape) if sample.ignored is None else ~sample.ignored[box]
    return shape & counted, counted


def _truth(sample: MaskedPicture, top: int, left: int) -> Bytes:
    """Returns the layers of `Patch.truth` for a window, and then the bare centre line."""
    in_picture, in_window = overlap(sample.shape.shape, top, left, _WINDOW, _WINDOW)
    shape, counted = _shape_and_counted(sample, in_picture)
    # Thinning would draw a strand back from the edge that cuts it.
    line = thin(np.pad(shape, _RIM, "edge"))[_RIM:-_RIM, _RIM:-_RIM]
    near_line = cv2.dilate(line.astype(np.uint8), np.ones((3, 3), np.uint8))
    truth = np.zeros((_WINDOW, _WINDOW, CHANNELS), np.uint8)
    truth[in_window] = 255 * np.dstack([shape, near_line, counted, line])
    return truth


def _centres_of(window: Bytes, random: np.random.Generator) -> _Centres:
    picture, truth = window[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    counted = truth[..., 2] > 0
    contrast = np.sinh((picture[..., :3].mean(axis=2) - ZERO) / UNIT)
    stands_out = np.minimum(contrast**2, 100) * (truth[..., 0] == 0)
    totals = np.cumsum((np.array([truth[..., 3], stands_out, counted]) * counted).reshape(3, -1), 1)
    pixels = np.array([np.searchsorted(row, random.random(_CENTRES) * row[-1]) for row in totals])
    points = np.stack([pixels % _CELL, pixels // _CELL], axis=-1)
    return _Centres(points.astype(np.uint8), totals[:, -1].copy())


def _cut_off(window: Bytes, x: int, y: int, random: np.random.Generator) -> None:
    """Ends the picture beside a point. A band that the edge cuts narrow is still no strand."""
    gap = random.integers(2, _SIDE // 4)
    sides = np.s_[: y - gap], np.s_[y + gap :], np.s_[:, : x - gap], np.s_[:, x + gap :]
    beyond = sides[random.integers(len(sides))]
    window[0][beyond], window[1][beyond] = BEYOND, 0


def _noise() -> Singles:
    """Drawing new noise for each patch would take longer than all else that is done to it."""
    grey = np.random.default_rng(0).normal(0, _NOISE * UNIT, (2 * _SIDE, 2 * _SIDE, 1))
    return (grey * [1, 1, 1, 0]).astype(np.float32)


def _colour_change(random: np.random.Generator) -> Floats:
    """Returns a matrix for `cv2.transform`. Some patches turn grey, so that grey pictures work."""
    mixing = np.eye(CHANNELS)
    if random.random() < _GREY_SHARE:
        mixing[:3, :3] = 1 / 3
    mixing[:3] *= np.exp(random.uniform(-_GAIN, _GAIN) + random.uniform(-_TINT, _TINT, (3, 1)))
    offsets = ZERO * (1 - mixing.sum(axis=1))
    offsets[3] += UNIT * random.uniform(-_LIGHT, _LIGHT)
    return np.column_stack([mixing, offsets])
