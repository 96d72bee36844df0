"""Scores a detector: by F1 with its precision-recall curve, and by average error pixel (AEP)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from midrib.choices import Metric
from midrib.errors import InputError
from midrib.evaluation.detection.graphs import DetectedTarget, as_targets, connect
from midrib.evaluation.detection.network_graphs import looks_like_network, network_targets
from midrib.evaluation.detection.pixel_matching import suppress_non_maxima
from midrib.evaluation.detection.results import CurvePoint, Refused, Scores
from midrib.evaluation.detection.truth import Truth
from midrib.evaluation.kernels.thinning import thin
from midrib.evaluation.threads import in_threads
from midrib.formats.importing.samples import as_list
from midrib.formats.predictions.pairing import PairedMaps
from midrib.formats.predictions.skeleton_maps import Detection, MapPair
from midrib.skeleton.arrays import Floats, Mask

_AEP_THRESHOLD = 0.5

# These have a row for each threshold, with four counts of pixels: correct detections, all
# detections, matched truth and all truth.
MatchCounts = NDArray[np.int64]


@dataclass(frozen=True)
class ScoringProtocol:
    thresholds: int = 50
    tolerance: float = 0.01  # of the diagonal
    is_raw: bool = False  # as BSDS500 scores: no scaling, no suppression, isolated pixels kept

    @property
    def levels(self) -> Floats:
        return np.arange(1, self.thresholds + 1) / (self.thresholds + 1)

    def ridges(self, detection: Detection) -> Detection:
        if detection.dtype == np.bool_ or self.is_raw:
            return detection
        return suppress_non_maxima(np.divide(detection, detection.max()))

    def skeleton(self, ridges: Detection, level: float, dots: KDTree | None) -> Mask:
        """Thresholds and thins the map.

        It drops isolated pixels unless they can match one of `dots`.
        """
        cut = ridges if ridges.dtype == np.bool_ else ridges >= level
        skeleton = thin(cut, drop_isolated=not self.is_raw)
        if dots is not None:
            isolated = np.argwhere(thin(cut) & ~skeleton)
            is_near = dots.query(isolated)[0] <= self.tolerance * np.hypot(*cut.shape)
            skeleton[*isolated[is_near].T] = True
        return skeleton

    def targets(
        self,
        detection: Detection,
        level: float,
        shape: Mask | None = None,
        *,
        is_network: bool = False,
    ) -> list[DetectedTarget]:
        """Turns the map into skeletons that are thin, connected and free of spurs.

        Lines that look like a network are treated as one even without `is_network`.
        """
        if not detection.any():
            return []
        lines = self.skeleton(self.ridges(detection), level, None)
        if is_network or looks_like_network(lines):
            return network_targets(lines, detection, level, shape)
        return as_targets(connect(lines, detection), shape)

    def dots(self, thinned: Sequence[Mask]) -> KDTree | None:
        """Returns the truth's skeletons that are a single pixel."""
        dots = np.vstack(
            [np.argwhere(truth & ~thin(truth, drop_isolated=True)) for truth in thinned]
        )
        return KDTree(dots) if len(dots) else None


@dataclass
class ImageScore:
    name: str
    is_missing: bool = False
    is_empty: bool = False
    is_soft: bool = False
    is_faint: bool = False  # It is not empty, but nothing is left at AEP's threshold.
    refusals: list[Refused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on how its truth was read
    counts: MatchCounts | None = None  # None if its truth cannot be read
    aep: float | None = None
    aep_reverse: float | None = None


def score_images(
    pairs: Iterable[MapPair], metrics: Sequence[Metric], protocol: ScoringProtocol, threads: int
) -> Iterator[ImageScore]:
    return in_threads(partial(_score_image, metrics, protocol), pairs, threads)


def summarize(
    images: Sequence[ImageScore], protocol: ScoringProtocol, pairing: PairedMaps
) -> Scores:
    noted = defaultdict(list)
    for image in images:
        for note in dict.fromkeys(image.notes):
            noted[note].append(image.name)
    scores = Scores(
        images=len(images),
        missing=[image.name for image in images if image.is_missing],
        empty=[image.name for image in images if image.is_empty],
        refused=[refusal for image in images for refusal in image.refusals],
        unmatched=sorted(pairing.unmatched),
        notes=pairing.notes
        + [f"The truth of {as_list(names)}: {note}" for note, names in noted.items()],
    )
    if faint := [image.name for image in images if image.is_faint]:
        scores.notes.append(
            f"No skeleton is left of {as_list(faint)} at the threshold {_AEP_THRESHOLD}, "
            "so its AEP is the picture's diagonal."
        )
    if counted := [image.counts for image in images if image.counts is not None]:
        totals = np.sum(counted, axis=0)
        scores.curve = [
            curve_point(*level_counts) for level_counts in zip(protocol.levels, totals, strict=True)
        ]
        if not any(image.is_soft for image in images):
            scores.curve = [curve_point(0.5, totals[0])]
        best = max(scores.curve, key=lambda point: point.f1)
        scores.f1, scores.threshold = best.f1, best.threshold
        scores.precision, scores.recall = best.precision, best.recall
    if forward := [image.aep for image in images if image.aep is not None]:
        scores.aep = fmean(forward)
        scores.aep_reverse = fmean(
            image.aep_reverse for image in images if image.aep_reverse is not None
        )
    return scores


def curve_point(threshold: float, counts: MatchCounts) -> CurvePoint:
    right, detected, found, true = counts.tolist()
    if not (detected or true):  # there is nothing to find, and nothing is found
        right = detected = found = true = 1
    precision, recall = right / max(detected, 1), found / max(true, 1)
    f1 = 2 * precision * recall / (precision + recall) if right else 0.0
    return CurvePoint(threshold=threshold, precision=precision, recall=recall, f1=f1)


def _score_image(metrics: Sequence[Metric], protocol: ScoringProtocol, pair: MapPair) -> ImageScore:
    score = ImageScore(pair.name, is_missing=not pair.predictions)
    try:
        truth = Truth.read(pair, protocol.tolerance, score.notes)
    except InputError as error:
        score.refusals.append(Refused(file=pair.truths[0].path, reason=f"As truth: {error}"))
        return score
    true_pixels = sum(np.count_nonzero(truth.counted(each)) for each in truth.thinned)
    # First set the score for an unusable prediction. Leaving the picture out would reward a
    # detector for skipping hard pictures.
    if "aep" in metrics and true_pixels:
        score.aep = score.aep_reverse = truth.diagonal  # over any distance in it
    if "f1" in metrics:
        score.counts = np.tile([0, 0, 0, true_pixels], (protocol.thresholds, 1))
    if score.is_missing:
        return score
    try:
        detection = pair.read_detection(truth.extent, thin)
        score.is_empty = not truth.counted(detection).any() and bool(true_pixels)
        score.is_soft = detection.dtype != np.bool_
        ridges = protocol.ridges(detection)
        if "f1" in metrics:
            score.counts = _count_matches(ridges, truth, protocol)
    except InputError as error:
        score.refusals.append(Refused(file=pair.predictions[0].path, reason=str(error)))
        return score
    if "aep" in metrics:
        detected = detected_for_aep(ridges, truth, protocol)
        has_any = truth.counted(detected).any()
        score.is_faint = score.aep is not None and not (has_any or score.is_empty)
        if has_any and (drawn := [each for each in truth.drawn if truth.counted(each).any()]):
            score.aep = fmean(truth.mean_distance(detected, each) for each in drawn)
            score.aep_reverse = fmean(truth.mean_distance(each, detected) for each in drawn)
    return score


def detected_for_aep(ridges: Detection, truth: Truth, protocol: ScoringProtocol) -> Mask:
    if ridges.dtype == np.bool_:
        return ridges
    return protocol.skeleton(ridges, _AEP_THRESHOLD, protocol.dots(truth.thinned))


def _count_matches(ridges: Detection, truth: Truth, protocol: ScoringProtocol) -> MatchCounts:
    dots = protocol.dots(truth.thinned)

    def counts_at(level: float) -> list[int]:
        return truth.match(protocol.skeleton(ridges, level, dots)).counts

    if ridges.dtype == np.bool_:
        return np.tile(counts_at(0.5), (protocol.thresholds, 1))
    return np.array([counts_at(level) for level in protocol.levels])


def classify_pixels(
    pair: MapPair, protocol: ScoringProtocol, level: float
) -> tuple[Mask, Mask, Mask]:
    """Returns the correct detections, the wrong ones and the missed truth, at one threshold."""
    truth = Truth.read(pair, protocol.tolerance, [])
    ridges = protocol.ridges(pair.read_detection(truth.extent, thin))
    right, wrong, _, missed = truth.match(
        protocol.skeleton(ridges, level, protocol.dots(truth.thinned))
    )
    return right, wrong, np.logical_or.reduce(missed)
