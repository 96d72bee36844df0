"""Computes a trained model's scores for `midrib benchmark`, also on transformed pictures."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from midrib.evaluation.detection.detected_items import as_item
from midrib.evaluation.detection.leaderboard import BenchmarkResult
from midrib.evaluation.detection.results import Scores
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.pictures import encode_mask
from midrib.formats.gt.folder import SKELETON
from midrib.formats.predictions.skeleton_maps import MapPair
from midrib.formats.stored.model_card import ModelCard
from midrib.models.detectors.augmentation import affine_matrix
from midrib.models.detectors.dataset import LabelledPicture
from midrib.models.detectors.detector import Detector
from midrib.models.detectors.scoring import ReportProgress, score_pairs

# Each transform has its degrees, and its scales in x and y. The picture keeps its size, or the
# detector's resizing would undo the scaling. The flip is vertical, since all models train on
# horizontal flips.
_TRANSFORMS = {"turned": (45, (1, 1)), "scaled": (0, (0.6, 0.6)), "flipped": (0, (1, -1))}


def benchmark_model(
    detector: Detector, card: ModelCard, samples: list[LabelledPicture], report: ReportProgress
) -> BenchmarkResult:
    score = partial(score_pairs, count=len(samples), threads=torch.get_num_threads(), report=report)
    graphs, connected = list[MapPair](), 0

    def maps() -> Iterator[MapPair]:
        nonlocal connected
        for sample in samples:
            output = detector.detect(picture := sample.read_picture())
            item = as_item(sample.name, output.targets(card.threshold), picture.shape)
            graphs.append(sample.pair.with_prediction(item.files[SKELETON]))
            connected += len(item.measures) == 1
            yield sample.pair.with_prediction(output.png)

    plain: Scores = score(maps())
    changed = {
        name: score(_transformed_pair(detector, sample, *change) for sample in samples).f1
        for name, change in _TRANSFORMS.items()
    }
    return BenchmarkResult(card, plain, score(graphs).f1, connected / len(samples), **changed)


def _transformed_pair(
    detector: Detector, sample: LabelledPicture, degrees: int, scales: tuple[float, float]
) -> MapPair:
    example = sample.read()
    centre = (np.array(example.size) - 1) / 2
    view = example.transformed(
        affine_matrix(centre, example.size, degrees, np.array(scales)), example.size
    )
    truth = FileEntry.of(f"{sample.name}.png", encode_mask(view.radii > 0))
    ignore = (
        None
        if view.ignored is None
        else FileEntry.of("ignore.png", encode_mask(view.ignored > 127))
    )
    return MapPair(sample.name, [], [truth], ignore=ignore).with_prediction(
        detector.detect(view.picture).png
    )
