"""Plots results, in colours that colour-blind readers can tell apart."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from midrib.evaluation.detection.results import CurvePoint
from midrib.formats.gt.graph import TargetTruth
from midrib.skeleton.arrays import Bytes, Floats, Mask

_ACCENT, _SHAPE, _INK = "#0b7561", "#d5dfdb", "#15201d"
_WRONG, _MISSED = "#d55e00", "#0072b2"
_SERIES = _ACCENT, _WRONG, _MISSED, "#cc79a7", "#e69f00", "#56b4e9", _INK, "#999999"
_MARKERS = "os^Dv<>p"


def draw_curves(curves: Mapping[str, Sequence[CurvePoint]]) -> Figure:
    """Draws a precision-recall curve for each detector's name. A single curve needs no name."""
    figure = Figure((4.8, 4.8), dpi=150, layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1), xlabel="Recall", ylabel="Precision")
    recall, precision = np.meshgrid(*[np.linspace(0.005, 1, 200)] * 2)
    f1 = 2 * precision * recall / (precision + recall)
    axes.contour(recall, precision, f1, np.arange(1, 10) / 10, colors=_SHAPE, linewidths=0.8)
    for (name, curve), colour, marker in zip(curves.items(), _SERIES, _MARKERS, strict=False):
        shown = [point for point in curve if point.f1]  # with no detection there is no precision
        axes.plot([point.recall for point in shown], [point.precision for point in shown], colour)
        best = max(curve, key=lambda point: point.f1)
        label = f"F1 {best.f1:.3f} " + (name or f"at threshold {best.threshold:.2f}")
        axes.plot(best.recall, best.precision, marker, color=colour, label=label, clip_on=False)
    axes.legend(loc="lower left")
    return figure


def draw_examples(
    names: Sequence[str], pictures: Sequence[Bytes], columns: Mapping[str, Sequence[Bytes]]
) -> Figure:
    """Draws a row for each picture, with the detectors' maps beside it, dark on light."""
    heights = [np.clip(picture.shape[0] / picture.shape[1], 0.4, 1.6) for picture in pictures]
    figure = Figure((2 * len(columns) + 2.3, 2 * sum(heights) + 0.5), 150, layout="constrained")
    grid = figure.subplots(len(pictures), 1 + len(columns), squeeze=False, height_ratios=heights)
    for row, (name, picture) in enumerate(zip(names, pictures, strict=True)):
        grid[row, 0].imshow(picture)
        grid[row, 0].set_ylabel(name.rpartition("/")[2][-16:], parse_math=False)
        for axes, (title, maps) in zip(grid[row, 1:], columns.items(), strict=True):
            axes.imshow(maps[row], cmap="Greys", vmin=0, vmax=max(maps[row].max(), 1))
            axes.set_title("" if row else title)
    for axes in grid.flat:
        axes.set(xticks=[], yticks=[])
    return figure


def draw_overlay(title: str, right: Mask, wrong: Mask, missed: Mask) -> Figure:
    height, width = right.shape
    figure = Figure((7, float(np.clip(7 * height / width, 2, 10)) + 0.8), 150, layout="constrained")
    axes = figure.add_subplot(xlim=(-1, width), ylim=(height, -1), xticks=[], yticks=[], aspect=1)
    axes.set_title(title, parse_math=False)
    layers = {"Right": (right, _INK), "Wrong": (wrong, _WRONG), "Missed": (missed, _MISSED)}
    side = max(480 / max(width, height), 0.8)  # in points
    for mask, colour in layers.values():
        axes.plot(*np.nonzero(mask)[::-1], "s", color=colour, markersize=side, markeredgewidth=0)
    handles = [Patch(color=colour, label=name) for name, (_, colour) in layers.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
    return figure


def draw_match(
    names: Sequence[str],
    targets: Sequence[TargetTruth],
    ends: Sequence[Floats],
    pairs: Sequence[tuple[int, int]],
) -> Figure:
    """Draws two shapes side by side. Ends that match share a number and a colour."""
    figure = Figure((10, 5.4), dpi=150, layout="constrained")
    for side, axes in enumerate(figure.subplots(1, 2)):
        target, (y, x) = targets[side], np.nonzero(targets[side].shape)
        margin = 0.06 * max(np.ptp(x), np.ptp(y)) + 1
        axes.imshow(target.shape, cmap=ListedColormap(["white", _SHAPE]), vmin=0, vmax=1)
        axes.set(xlim=(x.min() - margin, x.max() + margin))
        axes.set(ylim=(y.max() + margin, y.min() - margin))
        axes.set_title(names[side], parse_math=False)
        axes.set_axis_off()
        for points, _ in target.branches:
            axes.plot(*points.T, color=_INK, linewidth=1.2)
        axes.plot(*ends[side].T, "o", color="white", markeredgecolor=_INK)
        for number, pair in enumerate(pairs):
            disc = {"boxstyle": "circle", "color": colormaps["Dark2"](number % 8)}
            style = {"ha": "center", "va": "center", "color": "white", "weight": "bold"}
            axes.text(*ends[side][pair[side]], str(number + 1), bbox=disc, **style)
    return figure
