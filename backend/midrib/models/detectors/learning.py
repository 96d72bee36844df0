"""Trains a dataset's own model in memory, and lets it propose outlines.

A model is its zip, as bytes. No folder is written, so a killed process leaves nothing behind.
"""

import io
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import save

from midrib.evaluation.detection.centre_lines import score_masks
from midrib.evaluation.detection.objects import score_objects
from midrib.formats.files.file_listing import FileListing
from midrib.formats.files.zip_writer import stream_zip
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.stored.model_card import (
    CARD,
    WEIGHTS,
    ModelCard,
    RunProgress,
    RunSettings,
    TrainingRun,
    TrainingSubject,
    models_for,
)
from midrib.formats.stored.outlines import Proposal
from midrib.models.detectors.architectures.base import Architecture, Trainable
from midrib.models.detectors.dataset import ExampleCache
from midrib.models.detectors.detector import Detector, build_architecture, read_architecture
from midrib.models.detectors.preprocessing import PADDING_COLOURS
from midrib.models.detectors.runs import card_of
from midrib.models.detectors.scoring import ReportProgress
from midrib.models.detectors.thin.masked_picture import MaskedPicture
from midrib.models.detectors.thin.masks import THRESHOLD, doubt_of
from midrib.models.detectors.thin.patches import PatchSource
from midrib.models.detectors.training import Trainer, ViewSource
from midrib.models.detectors.training_example import TrainingExample
from midrib.models.detectors.views import ScaledViews
from midrib.skeleton.arrays import Bytes, Mask
from midrib.skeleton.automatic import skeletonize

# The steps for one picture. They take 30 to 60 s on one core. The budget is not a time, because a
# busy server would then get a worse model, and not a later one.
_THIN_STEPS, _SHAPE_STEPS = 2000, 160
_MOST_GROWTH = 4  # the steps grow with the cube root of the pictures, up to this factor
_LEAST_STRENGTH = 0.05  # an object is proposed however small it is, and however weak its skeleton
_READING_SHARE = 0.05


class PictureTruth(NamedTuple):
    name: str
    picture: Bytes  # H x W x 3
    targets: list[TargetTruth]  # one with no branches gets its automatic skeleton, if it needs one
    ignored: Mask | None

    def as_masked_picture(self) -> MaskedPicture:
        empty = np.zeros(self.picture.shape[:2], np.bool_)
        shape = reduce(np.logical_or, (target.shape for target in self.targets), empty)
        return MaskedPicture(self.name, self.picture, shape, self.ignored)

    def as_example(self) -> TrainingExample:
        targets = [
            each if each.branches else TargetTruth.of("", each.shape, skeletonize(each.shape))
            for each in self.targets
        ]
        return TrainingExample.of(self.picture, targets, PADDING_COLOURS["image"], self.ignored)

    def score_of_objects(self, proposals: Sequence[Proposal]) -> float:
        found = (proposal.shape.decode() for proposal in proposals)
        return score_objects(found, (target.shape for target in self.targets), self.ignored)


class Learned(NamedTuple):
    """It proposes one outline for a network or a tree, or else one for each object."""

    detector: Detector
    card: ModelCard

    def propose(
        self, picture: Bytes, report: ReportProgress = lambda *_: None
    ) -> tuple[list[Proposal], float]:
        """Also returns how sure it is of the whole picture, from 0 to 1."""
        found = self.detector.detect(picture, report)
        if self.detector.finds_strands:
            is_drawn = self.card.subject.has_drawn_widths
            return found.proposals(self.card.threshold, is_drawn=is_drawn), 1 - doubt_of(found.soft)
        proposals = found.proposals(_LEAST_STRENGTH)
        return proposals, fmean([proposal.score for proposal in proposals] or [0])

    def score(self, truth: PictureTruth) -> float:
        """Returns the F1 of the centre lines, or for shapes that of the objects."""
        proposals, _ = self.propose(truth.picture)
        if not self.detector.finds_strands:
            return truth.score_of_objects(proposals)
        true = truth.as_masked_picture().shape
        found = proposals[0].shape.decode() if proposals else np.zeros_like(true)
        return score_masks(found, true, truth.ignored).f1


def load_learned(model: bytes, device: torch.device) -> Learned:
    architecture, card = _read(model)
    return Learned(Detector(architecture, card.settings, device), card)


def learn(
    readers: Sequence[Callable[[], PictureTruth]],
    subject: TrainingSubject,
    device: torch.device,
    *,
    start: bytes | None,
    effort: float,
    seed: int,
    report: ReportProgress,
) -> bytes:
    """Trains from scratch, or on from `start`, whose pictures then count as its own."""
    torch.manual_seed(seed)
    architecture, earlier = _read(start) if start else (None, None)
    name = models_for(subject.structure, has_images=True)[0]
    settings = earlier.settings if earlier else RunSettings.of(name)
    settings = settings.model_copy(update={"minutes": None, "epochs": 1, "seed": seed})
    architecture = architecture or build_architecture(settings, pretrained=True)

    def report_reading(done: int, total: int) -> None:
        report(round(1000 * _READING_SHARE * done / total), 1000)

    areas = Counter[str]()

    def measuring(read: Callable[[], PictureTruth]) -> PictureTruth:
        for target in (truth := read()).targets:
            areas["all"] += int(np.count_nonzero(target.shape))
            areas["drawn"] += 0 if target.drawn is None else int(np.count_nonzero(target.drawn))
        return truth

    with ExitStack() as stack:
        stack.enter_context(sharing_the_cpu())
        readers = [partial(measuring, read) for read in readers]
        run, source = _prepare(stack, readers, settings, architecture, report_reading)
        steps: float = _SHAPE_STEPS if isinstance(architecture, Architecture) else _THIN_STEPS
        steps *= effort * min(math.cbrt(len(readers)), _MOST_GROWTH)
        epochs = math.ceil(steps / source.steps_per_epoch)
        run.settings = settings.model_copy(update={"epochs": epochs})
        for _ in Trainer(architecture, run, source, device).steps():
            report(round(1000 * np.interp(run.progress.share, (0, 1), (_READING_SHARE, 1))), 1000)
    if earlier:
        run.data.picture_keys = sorted({*run.data.picture_keys, *earlier.data.picture_keys})
    has_drawn_widths = subject.structure != "shape" and 2 * areas["drawn"] > areas["all"]
    subject = subject.model_copy(update={"has_drawn_widths": has_drawn_widths})
    card = card_of(run, subject, device, threshold=THRESHOLD, scores={})
    weights = {key: value.contiguous().cpu() for key, value in architecture.state_dict().items()}
    files = [(CARD, card.model_dump_json(indent=1).encode()), (WEIGHTS, save(weights))]
    return b"".join(stream_zip(files))


@contextmanager
def sharing_the_cpu() -> Iterator[None]:
    """Leaves half of the cores to the pages and the other workers."""
    threads = torch.get_num_threads()
    torch.set_num_threads(min(threads, max((os.cpu_count() or 1) // 2, 1)))
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _prepare(
    stack: ExitStack,
    readers: Sequence[Callable[[], PictureTruth]],
    settings: RunSettings,
    architecture: Trainable,
    report: ReportProgress,
) -> tuple[TrainingRun, ViewSource]:
    new_run = partial(TrainingRun, format_version=2, settings=settings, progress=RunProgress())
    if not isinstance(architecture, Architecture):
        patches = stack.enter_context(PatchSource(settings))
        masked = [partial(_masked, read) for read in readers]
        return new_run(data=patches.fill(masked, report)), patches
    assert settings.size
    examples = stack.enter_context(ExampleCache())
    for done, read in enumerate(readers):
        report(done, len(readers))
        example = read().as_example()
        examples.add(example, settings.size, [example.picture.tobytes(), example.shape.tobytes()])
    run = new_run(data=examples.data)
    return run, ScaledViews(examples, run, architecture)


def _masked(read: Callable[[], PictureTruth]) -> MaskedPicture:
    return read().as_masked_picture()


def _read(model: bytes) -> tuple[Trainable, ModelCard]:
    with FileListing() as listing:
        entries = listing.add_file("model.zip", partial(io.BytesIO, model)).require_entries()
        return read_architecture(entries, "the model")
