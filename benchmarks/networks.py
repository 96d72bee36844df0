"""How true lengths, widths and strands are: on drawn strokes beside skan, and on traced roots."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import typer
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from benchmarks.support.strand_matching import evenly_spaced, match_strands
from midrib.choices import Structure
from midrib.skeleton.arrays import Floats, Mask
from midrib.skeleton.automatic import best_tips
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.choice import Choice
from midrib.skeleton.network.crossing_routes import CrossingRouter
from midrib.skeleton.network.crossings_from_strands import crossings_of
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.network.results import MeasuredNetwork
from midrib.skeleton.network.suggestion import Suggestion, suggest
from midrib.skeleton.pruning.shape_analysis import analyse
from midrib.skeleton.shapes.cleaning import clean_shape

WIDTHS = range(3, 16)
_WAVES = (14, 3), (20, 3), (20, 5), (28, 5), (28, 9), (40, 10), (50, 20), (80, 20)  # in px
_NEAR, _SHARE = 8, 0.9  # a strand is a root when this share of each is so many px from the other


def stroke(line: Floats, width: float) -> Mask:
    """The pixels within half the width of a polyline."""
    size = np.ceil(line.max(axis=0) + width).astype(int) + 2
    pixels = np.indices(size[::-1]).reshape(2, -1).T[:, ::-1]
    fine = evenly_spaced(line * 4) / 4
    away = KDTree(fine).query(pixels, distance_upper_bound=width)[0]
    shape: Mask = (away <= width / 2).reshape(size[::-1])
    return shape


def lines(step: int = 3) -> Iterator[Floats]:
    for angle in np.radians(np.arange(0, 180, step)):
        ends = np.outer([-150, 150], [np.cos(angle), np.sin(angle)])
        yield ends - ends.min(axis=0) + [20.3, 20.2]


def arcs() -> Iterator[Floats]:
    for radius in (50, 100, 200):
        for start in (0, 0.7, 2, 4):
            angles = start + np.linspace(0, 250 / radius, 500)
            line = radius * np.column_stack([np.cos(angles), np.sin(angles)])
            yield line - line.min(axis=0) + [20.3, 20.2]


def waves(kind: str, width: float) -> Iterator[Floats]:
    """Zigzags or sine waves, whose periods are at least four times the stroke's width."""
    for period, amplitude in _WAVES:
        x = np.arange(0, 200.1, period / 2 if kind == "zigzags" else 0.125)
        line = x + 1j * amplitude * np.cos(2 * np.pi * x / period)
        for angle in np.radians([0, 25, 45, 80]) if period >= 4 * width else ():
            turned = (line * np.exp(1j * angle)).view(float).reshape(-1, 2)
            yield turned - turned.min(axis=0) + [20.3, 20.2]


def suggestion_for(shape: Mask, structure: Structure) -> Suggestion:
    analysis = analyse(shape, structure)
    return suggest(analysis.axis, shape, best_tips(analysis), structure)


def measured(shape: Mask, structure: Structure) -> MeasuredNetwork:
    axis, choice, _ = suggestion_for(shape, structure)
    return measure_network(axis, shape, choice, structure)


def our_errors(line: Floats, width: int) -> tuple[float, float]:
    """The length's as a share, the width's in pixels. Ours runs to the last pixel of each cap."""
    branches = measured(stroke(line, width), "network").branches
    true = np.hypot(*np.diff(line, axis=0).T).sum() + width - 1
    mean = np.concatenate([branch.widths for branch in branches]).mean()
    return sum(branch.length for branch in branches) / true - 1, mean - width


def skan_errors(line: Floats, width: int) -> tuple[float, float]:
    """On scikit-image's skeleton, which ends at the caps' centres, with twice the distance."""
    import skan

    shape = stroke(line, width)
    thin = skeletonize(shape, method="lee")  # the default shrinks some diagonals to a point
    skeleton = skan.Skeleton(thin * ndimage.distance_transform_edt(shape))
    lengths = skeleton.path_lengths()
    true = np.hypot(*np.diff(line, axis=0).T).sum()
    return lengths.sum() / true - 1, 2 * np.average(skeleton.path_means(), weights=lengths) - width


def report_strokes() -> None:
    for kind, drawn in (("lines", list(lines())), ("arcs", list(arcs()))):
        for name, errors_of in (("Midrib", our_errors), ("skan", skan_errors)):
            lengths, widths = np.array([errors_of(line, w) for line in drawn for w in WIDTHS]).T
            print(
                f"{len(lengths)} {kind}, {name}: length {lengths.min():+.2%} to "
                f"{lengths.max():+.2%}, width {widths.min():+.2f} to {widths.max():+.2f} px, "
                f"and over 0.5 px off in {np.count_nonzero(abs(widths) > 0.5)}"
            )


def report_waves() -> None:
    for kind in ("zigzags", "sine waves"):
        errors = [our_errors(line, w) for w in (2, 3, 4, 5, 7, 9) for line in waves(kind, w)]
        lengths, widths = np.array(errors).T
        print(
            f"{len(lengths)} {kind}: length {lengths.min():+.1%} to {lengths.max():+.1%}, "
            f"{lengths.mean():+.1%} on average, "
            f"over 7% off in {np.count_nonzero(abs(lengths) > 0.07)}, "
            f"width {widths.min():+.2f} to {widths.max():+.2f} px"
        )


def read_plants(folder: Path) -> Iterator[tuple[Mask, list[Floats]]]:
    for path in sorted(folder.glob("valannot/*.png")):
        shape = clean_shape(
            np.asarray(Image.open(path).convert("RGB")).max(axis=2) > 0, "small"
        ).shape
        tracing = ElementTree.parse(folder / "valRSML" / f"{path.stem}.rsml")
        points = (
            [(point.attrib["x"], point.attrib["y"]) for point in p]
            for p in tracing.iter("polyline")
        )
        yield shape, [np.array(polyline, np.float64) for polyline in points]


def count_whole(traced: list[Floats], strands: list[Floats]) -> int:
    """The traced roots that come out as one strand."""

    def is_near(line: Floats, other: KDTree) -> bool:
        return bool(
            (other.query(line, distance_upper_bound=_NEAR + 1)[0] <= _NEAR).mean() >= _SHARE
        )

    trees = [KDTree(strand) for strand in strands]
    return sum(
        any(is_near(root.data, strand) and is_near(strand.data, root) for strand in trees)
        for root in (KDTree(evenly_spaced(line)) for line in traced)
    )


def count_in(axis: Axis, shape: Mask, choice: Choice, traced: list[Floats]) -> int:
    strands = measure_network(axis, shape, choice, "tree").strands
    return count_whole(traced, [strand.line for strand in strands])


def annotated(axis: Axis, suggestion: Choice, traced: list[Floats]) -> Choice:
    """What someone who knows the tracing would make of the suggestion."""
    router = CrossingRouter(axis)
    paths = list(filter(None, match_strands(router, traced)))
    used = {segment for path in paths for segment, _ in path}
    tips = {node for segment in used for node in router.ends[segment] if node < axis.tip_count}
    cuts = tuple(segment for segment in suggestion.cuts if segment not in used)
    return Choice(
        tuple(sorted(tips | {*suggestion.tips})),
        cuts,
        crossings_of(router, paths),
        suggestion.roots,
    )


def report_roots(folder: Path) -> None:
    totals = np.zeros(6, int)
    for shape, traced in read_plants(folder):
        axis, choice, _ = suggestion_for(shape, "tree")
        plain = measure_network(axis, shape, Choice(choice.tips), "tree")
        final = annotated(axis, choice, traced)
        totals += (
            len(traced),
            count_whole(traced, [branch.line for branch in plain.branches]),
            count_whole(traced, [strand.line for strand in plain.strands]),
            count_in(axis, shape, choice, traced),
            count_in(axis, shape, final, traced),
            sum(len(set(a) ^ set(b)) for a, b in zip(choice, final, strict=True)),
        )
    names = "Plain branches", "Strands with no crossing", "The suggestion", "After the edits"
    for name, count in zip(names, totals[1:], strict=False):
        print(f"{name:26} {count} of {totals[0]} roots, {count / totals[0]:.1%}")
    print(f"Tips, cuts and crossings that the simulated annotator changed: {totals[-1]}")


def main(roots: Path, strokes: bool = True) -> None:
    """`roots` is RootNav 2's oilseed rape, with the folders valannot and valRSML."""
    report_roots(roots)
    if strokes:
        report_strokes()
        report_waves()


if __name__ == "__main__":
    typer.run(main)
