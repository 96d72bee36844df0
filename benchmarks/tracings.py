"""How long a large or deep traced neuron takes, from its SWC file to its table of branches."""

import io
import time

import numpy as np
import typer
from PIL import Image

from midrib.formats.gt.folder import FolderContents
from midrib.formats.importing.options import ImportOptions
from midrib.formats.items.automatic import SkeletonizeSettings, skeletonize_sample

_SIDE = 2048
_POINTS_A_STRAND = 40
_FORKS_A_ROW = 600


def neuron(points: int) -> bytes:
    """Dendrites that wander in three dimensions, each from some earlier point, a pixel a step."""
    rng = np.random.default_rng(0)
    places, parents = np.array([[_SIDE / 2, _SIDE / 2, 0]] * points), np.arange(points) - 1
    for first in range(1, points, _POINTS_A_STRAND):
        count = min(_POINTS_A_STRAND, points - first)
        parents[first] = rng.integers(first * 3 // 4, first)
        ways = rng.normal(size=3) + rng.normal(0, 0.1, (count, 3)).cumsum(axis=0)
        steps = ways / np.linalg.norm(ways, axis=1, keepdims=True)
        places[first : first + count] = places[parents[first]] + steps.cumsum(axis=0)
    rows = (
        f"{at + 1} {3 if at else 1} {x:.3f} {y:.3f} {z:.3f} {1 if at else 10} {parent + bool(at)}\n"
        for at, ((x, y, z), parent) in enumerate(zip(places.tolist(), parents, strict=True))
    )
    return "".join(rows).encode()


def comb(points: int) -> bytes:
    """A trunk that winds over the picture, with a twig at each of its points."""
    rows = ["1 1 20 20 0 5 -1"]
    for fork in range(points // 2):
        row, column = divmod(fork, _FORKS_A_ROW)
        x, y = 30 + 3 * (_FORKS_A_ROW - 1 - column if row % 2 else column), 30 + 20 * row
        at = len(rows) + 1
        rows += [f"{at} 3 {x} {y} 0 1 {max(at - 2, 1)}", f"{at + 1} 3 {x} {y + 6} 1 0.5 {at}"]
    return "\n".join(rows).encode()


def main(points: int = 100_000, comb_points: int = 20_000) -> None:
    Image.new("L", (_SIDE, _SIDE)).save(picture := io.BytesIO(), "PNG")
    options, contents = ImportOptions(source="image_and_shape"), FolderContents(parts=("branches",))
    settings = SkeletonizeSettings("autoske", None, None, options, contents, structure="tree")
    skeletonize_sample({"picture": picture.getvalue(), "swc": neuron(100)}, settings)  # a warm-up
    for draw, count in ((neuron, points), (comb, comb_points)):
        files = {"picture": picture.getvalue(), "swc": draw(count)}
        start = time.process_time()
        branches = len(skeletonize_sample(files, settings).item.branches)
        seconds = time.process_time() - start
        print(f"A {draw.__name__}: {count:,} points, {branches:,} branches, {seconds:.1f} s of CPU")


if __name__ == "__main__":
    typer.run(main)
