"""Times `midrib.skeletonize` beside its peers, by CPU time and on one thread each."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import cv2
import diplib
import numpy as np
import typer
from skimage.morphology import medial_axis

import midrib
from benchmarks.support.shapes import read_folder, read_networks
from midrib.skeleton.arrays import Mask

CONTENDERS: dict[str, Callable[[Mask], object]] = {
    "midrib.skeletonize, AutoSke": lambda shape: midrib.skeletonize(shape).mask,
    "midrib.skeletonize, DCE": lambda shape: midrib.skeletonize(shape, method="dce").mask,
    "midrib.skeletonize, BPR": lambda shape: midrib.skeletonize(shape, method="bpr").mask,
    "scikit-image medial_axis": medial_axis,
    "DIPlib EuclideanSkeleton": diplib.EuclideanSkeleton,
    "OpenCV distanceTransform": lambda shape: cv2.distanceTransform(
        shape.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    ),
}
_BLOCK = 20  # shapes; the contenders take turns, so that a busy moment falls on all alike


def main(folder: Path, every: int = 1, rounds: int = 1) -> None:
    """The folder holds silhouettes, or the networks `drive`, `roots` and `cracks`."""
    cv2.setNumThreads(1)
    diplib.SetNumberOfThreads(1)
    for name, shapes in (read_networks(folder) or {folder.name: read_folder(folder)}).items():
        print(f"{name}: ", end="")
        race([np.ascontiguousarray(shape) for shape in shapes[::every]], rounds)


def race(shapes: list[Mask], rounds: int) -> None:
    for run in CONTENDERS.values():
        run(shapes[0])
    seconds: dict[str, float] = defaultdict(float)
    for first in [*range(0, len(shapes), _BLOCK)] * rounds:
        for name, run in CONTENDERS.items():
            start = time.process_time()
            for shape in shapes[first : first + _BLOCK]:
                run(shape)
            seconds[name] += (time.process_time() - start) / rounds
    ours = next(iter(seconds.values()))
    print(f"{len(shapes)} shapes, {np.mean([shape.size for shape in shapes]):,.0f} pixels each")
    for name, total in seconds.items():
        print(
            f"{name:30} {1000 * total / len(shapes):7.2f} ms {total / ours:6.2f} x AutoSke's time"
        )


if __name__ == "__main__":
    typer.run(main)
