"""Loads a trained model, and runs it on pictures."""

from collections.abc import Callable, Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple
from zipfile import BadZipFile

import cv2
import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor

from midrib.choices import ModelName
from midrib.errors import InputError
from midrib.evaluation.detection.graphs import DetectedTarget
from midrib.evaluation.detection.network_graphs import network_targets
from midrib.evaluation.detection.scoring import ScoringProtocol
from midrib.evaluation.kernels.thinning import thin
from midrib.formats.files.file_listing import FileEntry, FileListing
from midrib.formats.files.pictures import encode_png
from midrib.formats.files.rle import Rle
from midrib.formats.predictions.skeleton_maps import encode_shape_map
from midrib.formats.stored.model_card import (
    MODELS,
    WEIGHTS,
    ModelCard,
    RunSettings,
    read_model_card,
)
from midrib.formats.stored.model_files import find_model_files
from midrib.formats.stored.outlines import Proposal
from midrib.models.detectors.architectures.backbone import MAX_STRIDE, Backbone
from midrib.models.detectors.architectures.base import Architecture, Trainable
from midrib.models.detectors.architectures.thin import Thin
from midrib.models.detectors.postprocessing import rank_shapes
from midrib.models.detectors.preprocessing import PADDING_COLOURS
from midrib.models.detectors.scoring import ReportProgress
from midrib.models.detectors.thin.masks import shape_of
from midrib.models.detectors.thin.tiles import soft_shape
from midrib.models.detectors.training import as_batch
from midrib.models.detectors.training_example import resize, scaled_size
from midrib.skeleton.arrays import Bytes, Mask, Singles, Size

SHAPE_FINDERS: tuple[ModelName, ...] = ("thin", "midrib")  # the others find only skeletons


class ScoredShape(NamedTuple):
    shape: Mask
    score: float  # from 0 to 1


class DetectorOutput(NamedTuple):
    soft: Bytes  # of the skeleton, or of the shape
    targets: Callable[[float], list[DetectedTarget]]  # its skeletons, at a threshold
    # Its objects, or its one network, at a threshold. Only some models predict shapes.
    shapes: Callable[[float], list[ScoredShape]] | None = None
    shows_shape: bool = False  # which of the two `soft` is

    def proposals(self, level: float, *, is_drawn: bool = False) -> list[Proposal]:
        """The most confident comes first."""
        assert self.shapes, "it is one of `SHAPE_FINDERS`"
        ranked = sorted(self.shapes(level), key=lambda found: -found.score)
        return [
            Proposal(label="", score=score, shape=shape, drawn=shape if is_drawn else None)
            for shape, score in ((Rle.of(each.shape), round(each.score, 4)) for each in ranked)
        ]

    @property
    def png(self) -> bytes:
        if self.shows_shape:
            return encode_shape_map(self.soft)
        return encode_png(Image.fromarray(self.soft))


class Detector:
    def __init__(
        self,
        architecture: Trainable,
        settings: RunSettings,
        device: torch.device,
        *,
        is_network: bool = False,
    ) -> None:
        self._is_network = is_network
        self._architecture = architecture.to(device).to(memory_format=torch.channels_last).eval()
        self._settings, self._device = settings, device
        self.finds_strands = isinstance(architecture, Thin)  # as one mask

    def detect(self, picture: Bytes, report: ReportProgress = lambda *_: None) -> DetectorOutput:
        """`picture` is H x W x 3, of any size. Only `thin` takes long enough to report progress."""
        if isinstance(self._architecture, Thin):
            likely = soft_shape(self._architecture, picture, self._device, report)
            return DetectorOutput(
                likely,
                lambda level: _as_targets(shape_of(likely, level)),
                lambda level: _scored([shape_of(likely, level)], likely),
                shows_shape=True,
            )
        assert isinstance(self._architecture, Architecture)
        assert self._settings.size
        size, reads = (picture.shape[1], picture.shape[0]), MODELS[self._settings.model].reads
        width, height = input_size = scaled_size(size, self._settings.size)
        least = self._architecture.backbone.least_side
        down, across = (max(-side % MAX_STRIDE, least - side) for side in (height, width))
        padded = cv2.copyMakeBorder(
            resize(picture, input_size),
            0,
            down,
            0,
            across,
            cv2.BORDER_CONSTANT,
            value=PADDING_COLOURS[reads],
        )
        with torch.inference_mode():
            maps = self._architecture.predict(
                as_batch([np.asarray(padded, np.uint8)], self._device)
            )
        skeleton = _at_size(maps.skeleton[:height, :width], size)
        if maps.shape is not None:
            inside = _at_size(maps.shape[:height, :width], size)
            ranked = rank_shapes(inside, skeleton)

            def shapes(level: float) -> list[ScoredShape]:
                return _scored((shape for shape, _ in ranked.targets(level)), _as_bytes(inside))

            return DetectorOutput(_as_bytes(ranked.soft), ranked.targets, shapes)
        # A skeleton never covers half a picture, so the median is the background.
        background = float(np.median(skeleton))
        soft = _as_bytes((skeleton - background) / max(1 - background, 1e-3))
        known = picture[..., 0] > 0 if reads == "shape" else None
        return DetectorOutput(
            soft,
            lambda level: ScoringProtocol().targets(
                soft / 255, level, known, is_network=self._is_network
            ),
        )


def build_architecture(settings: RunSettings, *, pretrained: bool) -> Trainable:
    """Imports only the file of that one architecture."""
    if settings.backbone is None:
        return Thin()
    module = f"midrib.models.detectors.architectures.{settings.model}"
    architecture_class: type[Architecture] = resolve_name(f"{module}:ARCHITECTURE")
    return architecture_class(Backbone(settings.backbone, pretrained=pretrained))


def load_detector(path: Path, device: torch.device) -> tuple[Detector, ModelCard]:
    architecture, card = load_architecture(path)
    is_network = card.subject.structure != "shape"
    return Detector(architecture, card.settings, device, is_network=is_network), card


def load_architecture(path: Path) -> tuple[Trainable, ModelCard]:
    """Loads a model from its folder or its zip.

    This runs no code from the files. The card only names an architecture and a backbone, and the
    weights are only numbers.
    """
    with FileListing() as listing:
        return read_architecture(listing.add_path(path).require_entries(), path)


def read_architecture(entries: list[FileEntry], source: object) -> tuple[Trainable, ModelCard]:
    """`source` names the folder or the zip in a message."""
    files = find_model_files(entries, source)
    card = read_model_card(files.card.read())
    architecture = build_architecture(card.settings, pretrained=False)
    try:
        with files.weights.opener() as weights:
            architecture.load_state_dict(load(weights.read()))
    except (BadZipFile, SafetensorError, RuntimeError) as error:
        raise InputError(
            f"The {WEIGHTS} of {source} is damaged, or is not the network of its card."
        ) from error
    return architecture, card


def _scored(shapes: Iterable[Mask], soft: Bytes) -> list[ScoredShape]:
    return [ScoredShape(shape, float(soft[shape].mean()) / 255) for shape in shapes if shape.any()]


def _as_targets(shape: Mask) -> list[DetectedTarget]:
    return network_targets(thin(shape), shape, 0, shape)


def _at_size(values: Tensor, size: Size) -> Singles:
    how = cv2.INTER_AREA if size[0] < values.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(values.cpu().numpy(), size, interpolation=how), np.float32)


def _as_bytes(shares: Singles) -> Bytes:
    return np.rint(255 * shares.clip(0, 1)).astype(np.uint8)
