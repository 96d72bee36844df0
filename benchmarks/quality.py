"""Each method's error and endpoints, and how little a turn or a mirror changes its skeleton."""

from collections.abc import Callable
from pathlib import Path
from typing import get_args

import numpy as np
import typer

import midrib
from benchmarks.support.shapes import read_folder
from midrib.choices import Method
from midrib.evaluation.detection.pixel_matching import match_pixels
from midrib.skeleton.arrays import Mask

MOVES: dict[str, Callable[[Mask], Mask]] = {"turned": np.rot90, "mirrored": np.fliplr}


def f1(first: Mask, second: Mask) -> float:
    """Pixels are matched one to one, within 1% of the picture's diagonal."""
    return float(2 * match_pixels(first, second, 0.01)[0].sum() / (first.sum() + second.sum()))


def main(folders: list[Path]) -> None:
    print("set          method        RE     SS  endpoints  F1 turned  F1 mirrored")
    for folder in folders:
        shapes = read_folder(folder)
        for method in get_args(Method):
            rows = []
            for shape in shapes:
                found = midrib.skeletonize(shape, method=method)
                scores = [
                    f1(move(found.mask), midrib.skeletonize(move(shape), method=method).mask)
                    for move in MOVES.values()
                ]
                rows.append([found.reconstruction_error, found.simplicity, len(found.endpoints)])
                rows[-1] += scores
            figures = "{:7.4f} {:6.3f} {:10.1f} {:10.3f} {:12.3f}".format(*np.mean(rows, axis=0))
            print(f"{folder.name:12} {method:8} {figures}")


if __name__ == "__main__":
    typer.run(main)
