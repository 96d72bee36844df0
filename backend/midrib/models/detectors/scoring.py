"""Scores a detector on GT, through the very files that `midrib evaluate` would read."""

from collections.abc import Callable, Iterable

from midrib.evaluation.detection.results import Scores
from midrib.evaluation.detection.scoring import ScoringProtocol, score_images, summarize
from midrib.formats.predictions.pairing import PairedMaps
from midrib.formats.predictions.skeleton_maps import MapPair

ReportProgress = Callable[[int, int], None]  # how much is done, of how much


def score_pairs(
    pairs: Iterable[MapPair], count: int, threads: int, report: ReportProgress
) -> Scores:
    """Scores the pairs. Producing them counts as the first half of the progress."""
    made, images, protocol = [], [], ScoringProtocol()
    for pair in pairs:
        made.append(pair)
        report(len(made), 2 * count)
    for image in score_images(made, ["f1", "aep"], protocol, threads):
        images.append(image)
        report(count + len(images), 2 * count)
    return summarize(images, protocol, PairedMaps(made, [], []))
