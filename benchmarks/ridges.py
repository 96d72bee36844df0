"""How well the untrained ridge filter finds strands and reads their widths, and how quickly.

The filter's constants were chosen by looking at these same three sets, and at drawn pictures.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import typer
from scipy import ndimage
from skimage.filters import sato

from benchmarks.support.thin_sets import SETS, ThinPicture, read_set
from midrib.evaluation.detection.centre_lines import line_length, score_masks
from midrib.evaluation.kernels.thinning import thin
from midrib.ridges.ridge_map import find_ridges
from midrib.skeleton.arrays import Bytes, Floats, Mask

WIDTHS = 1.5, 2, 3, 5, 8, 12, 20, 30


def drawn_strand(width: float, size: int = 300) -> tuple[Bytes, Floats]:
    """A dark arc, blurred and with noise. Also returns each pixel's distance from its middle."""
    rows, columns = np.indices((size, size))
    distance = abs(np.hypot(rows + 0.3 * size, columns + 0.2 * size) - size)
    cover = ndimage.gaussian_filter((width / 2 - distance + 0.5).clip(0, 1), 0.5)
    grey = 170 - 70 * cover + np.random.default_rng(0).normal(0, 3, cover.shape)
    return np.dstack([grey.astype(np.uint8)] * 3), distance


def read_width(width: float) -> float:
    """The median of what the filter reads along a drawn strand."""
    picture, distance = drawn_strand(width)
    return float(np.median(2 * (find_ridges(picture).radius[distance < 0.5] / 32) ** 2))


def _mean_width(mask: Mask, among: Mask) -> float:
    return float((mask & among).sum() / line_length(thin(mask) & among))


def _width_error(found: Mask, truth: Mask) -> float:
    """In px, of area over length, on the strands that both have."""
    both = ndimage.binary_dilation(found & truth, iterations=4)
    return _mean_width(found, both) - _mean_width(truth, both)


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _row(name: str, pictures: list[ThinPicture]) -> str:
    found = [find_ridges(each.picture).proposed() for each in pictures]
    pairs = [(mask, each.mask) for mask, each in zip(found, pictures, strict=True)]
    scores = [score_masks(*pair) for pair in pairs]
    picture = pictures[0].picture
    figures = (
        f"{np.mean([score.f1 for score in scores]):.3f}",
        f"{min(score.f1 for score in scores):.3f}",
        f"{np.mean([score.length_error for score in scores]):+.0%}",
        f"{np.mean([abs(score.length_error) for score in scores]):.0%}",
        f"{np.mean([_width_error(*pair) for pair in pairs if pair[0].any()]):+.1f} px",
        f"{_cpu_seconds(partial(find_ridges, picture)):.2f} s",
        f"{_cpu_seconds(partial(sato, picture[..., 1])):.2f} s",
    )
    return f"| {name} | {' | '.join(figures)} |"


def main(networks: Path) -> None:
    """`networks` holds the folders `drive`, `cracks` and `roots`."""
    cv2.setNumThreads(1)
    print("Drawn and read widths:", ", ".join(f"{w}: {read_width(w):.1f}" for w in WIDTHS))
    print("| Set | F1 | Worst F1 | Error in length | Its mean size | In width | Time | sato |")
    for name in SETS:
        print(_row(name, read_set(networks, name)))


if __name__ == "__main__":
    typer.run(main)
