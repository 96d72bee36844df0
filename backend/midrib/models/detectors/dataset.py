"""Reads a GT folder for a detector, as pictures with their truths, by split."""

import hashlib
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from midrib.choices import ModelName, Split
from midrib.errors import InputError
from midrib.evaluation.duplicates import key_of_pixels
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import decode_mask, photograph_pixels
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.reader import GtFolder, GtItem, read_ignore
from midrib.formats.gt.scale import Scale
from midrib.formats.predictions.skeleton_maps import MapPair
from midrib.formats.stored.model_card import MODELS, TrainingData, TrainingSubject
from midrib.limits import MIN_TRAINING_PICTURES
from midrib.models.detectors.preprocessing import PADDING_COLOURS, as_picture
from midrib.models.detectors.scoring import ReportProgress
from midrib.models.detectors.thin.masked_picture import MaskedPicture
from midrib.models.detectors.training_example import TrainingExample, scaled_size
from midrib.skeleton.arrays import Bytes, Mask

_ITEMS_FOR_WIDTHS = 6


@dataclass(frozen=True)
class LabelledPicture:
    item: GtItem
    picture: FileEntry
    skeleton: FileEntry
    model: ModelName

    @property
    def name(self) -> str:
        return self.item.name

    @property
    def pair(self) -> MapPair:
        return MapPair(self.name, [], [self.skeleton], ignore=self.item.ignore)

    def read_picture(self) -> Bytes:
        try:
            if MODELS[self.model].reads == "shape":
                return as_picture(decode_mask(self.picture.read()))
            return photograph_pixels(self.picture.read())
        except InputError as error:
            raise InputError(f"{self.picture.path}: {error}") from error

    def read(self) -> TrainingExample:
        picture = self.read_picture()
        targets, ignored = self._read_truth(picture)
        padding = PADDING_COLOURS[MODELS[self.model].reads]
        return TrainingExample.of(picture, targets, padding, ignored)

    def read_masked(self) -> MaskedPicture:
        picture = self.read_picture()
        targets, ignored = self._read_truth(picture)
        shape = targets[0].shape if targets else np.zeros(picture.shape[:2], np.bool_)
        for target in targets[1:]:
            shape |= target.shape
        return MaskedPicture(self.name, picture, shape, ignored)

    def _read_truth(self, picture: Bytes) -> tuple[list[TargetTruth], Mask | None]:
        try:
            targets = self.item.read_targets()
            if any(target.shape.shape != picture.shape[:2] for target in targets):
                raise InputError(f"It is of another size than {self.picture.path}.")
        except InputError as error:
            raise InputError(f"{self.item.graph.path}: {error}") from error
        ignored = read_ignore(self.item.ignore, picture.shape[:2]) if self.item.ignore else None
        return targets, ignored


PicturesBySplit = dict[Split | None, list[LabelledPicture]]


def labelled_pictures(gt: GtFolder, model: ModelName) -> PicturesBySplit:
    """Groups the GT's pictures by split. Items in no split are under the key None."""
    samples: PicturesBySplit = defaultdict(list)
    reads_shapes = MODELS[model].reads == "shape"
    for item in gt.items:
        picture = item.shape if reads_shapes else item.image
        if picture is None and not reads_shapes and "image" not in gt.manifest.include:
            raise InputError(
                f"{MODELS[model].title} needs pictures, and this GT has no part `image`. "
                "Make it again with `--include image`. The model unet needs only the shapes."
            )
        if picture is None or item.skeleton is None:
            raise InputError(f"The picture or the skeleton of {item.name} is missing.")
        samples[item.split].append(LabelledPicture(item, picture, item.skeleton, model))
    return dict(samples)


def subject_of(gt: GtFolder) -> TrainingSubject:
    subject = TrainingSubject.of(
        gt.manifest.structure,
        [item.scale or Scale() for item in gt.items],
        strands_cross=gt.manifest.settings.get("strands_cross") is not False,
    )
    subject.has_drawn_widths = subject.structure != "shape" and _has_drawn_widths(gt.items)
    return subject


def _has_drawn_widths(items: list[GtItem]) -> bool:
    """Tells whether most of the lines have no measured width, as in a tracing with no radii."""
    unmeasured = length = 0
    for item in items[:: len(items) // _ITEMS_FOR_WIDTHS + 1]:
        with suppress(InputError):  # it is refused by name if it is trained or scored on
            for target in item.read_targets():
                for x, y in (points.T for points, _ in target.branches):
                    length += len(x)
                    unmeasured += 0 if target.unmeasured is None else target.unmeasured[y, x].sum()
    return bool(2 * unmeasured > length)


def with_all_but_test_to_train(samples: PicturesBySplit) -> PicturesBySplit:
    """For a GT with no split train, such as a few pictures from a folder that is named val."""
    others = [sample for split in samples if split != "test" for sample in samples[split]]
    if not others:
        raise InputError("Every item is in the split test, which no model trains on.")
    return {"train": others, **({"test": samples["test"]} if "test" in samples else {})}


def check_training_size(samples: PicturesBySplit, model: ModelName) -> None:
    count = len(samples.get("train", []))
    how = (
        "Give items a split on the server and export them again, put the pictures in folders named "
        "train and val before `midrib skeletonize`, or fill in the column split of measures.csv."
    )
    if not count:
        raise InputError(f"No item is in the split train. {how}")
    if count < MIN_TRAINING_PICTURES and model != "thin":
        raise InputError(
            f"Training needs at least {MIN_TRAINING_PICTURES} pictures in the split train, and "
            f"does well with a hundred. This has {count}. {how}"
        )


class ExampleCache:
    """Keeps the resized training examples in a temporary file, since they may not fit in memory."""

    def __init__(self) -> None:
        self._file, self._offsets = tempfile.TemporaryFile(), list[int]()  # noqa: SIM115
        self._digest, self._keys = hashlib.sha256(), set[str]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def fill(
        self, samples: Sequence[LabelledPicture], size: int, report: ReportProgress
    ) -> TrainingData:
        for done, sample in enumerate(samples):
            report(done, len(samples))
            example, files = sample.read(), (sample.picture, sample.item.graph, sample.item.ignore)
            self.add(example, size, [sample.name.encode(), *(f.read() for f in files if f)])
        return self.data

    def add(self, example: TrainingExample, size: int, sources: Sequence[bytes]) -> None:
        """`sources` are what the example was made from, for the digest."""
        self._offsets.append(self._file.tell())
        pickle.dump(example.resized(scaled_size(example.size, size)), self._file)
        self._keys.add(key_of_pixels(example.picture))
        for source in sources:
            self._digest.update(hashlib.sha256(source).digest())

    @property
    def data(self) -> TrainingData:
        digest, keys = self._digest.hexdigest(), sorted(self._keys)
        return TrainingData(sha256=digest, pictures=len(self._offsets), picture_keys=keys)

    def __getitem__(self, index: int) -> TrainingExample:
        self._file.seek(self._offsets[index])
        example: TrainingExample = pickle.load(self._file)
        return example
