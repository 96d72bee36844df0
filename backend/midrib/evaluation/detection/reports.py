"""Writes an evaluation's reports: each picture's scores, the curve, the worst cases."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from midrib.choices import Metric
from midrib.evaluation.detection.results import CurvePoint, Scores
from midrib.evaluation.detection.scoring import (
    ImageScore,
    ScoringProtocol,
    classify_pixels,
    curve_point,
)
from midrib.formats.files.spreadsheets import escape_spreadsheet_cell
from midrib.formats.predictions.skeleton_maps import MapPair


def as_csv(
    images: Sequence[ImageScore], metric: Metric, protocol: ScoringProtocol, scores: Scores
) -> str:
    """Returns a row for each picture. F1 is taken at the best threshold for the whole set."""
    columns = ["f1", "precision", "recall"] if metric == "f1" else ["aep", "aep_reverse"]
    table = io.StringIO()
    rows = csv.writer(table, lineterminator="\n")
    rows.writerow(["name", "state", *columns])
    for image in images:
        source = _at_best_threshold(image, protocol, scores) if metric == "f1" else image
        values = (getattr(source, column, None) for column in columns)
        figures = ["" if value is None else round(value, 6) for value in values]
        rows.writerow([escape_spreadsheet_cell(image.name), _state(image), *figures])
    return table.getvalue()


def save_curve(scores: Scores, path: Path) -> None:
    from midrib.evaluation.plots import draw_curves  # matplotlib takes a second to load

    draw_curves({"": scores.curve}).savefig(path)


def save_worst(
    pairs: Sequence[MapPair],
    images: Sequence[ImageScore],
    protocol: ScoringProtocol,
    scores: Scores,
    count: int,
    folder: Path,
) -> None:
    """Draws the worst-scoring pictures among those that have a prediction."""
    from midrib.evaluation.plots import draw_overlay

    cases = []
    for pair, image in zip(pairs, images, strict=True):
        if _state(image) != "scored":
            continue
        if point := _at_best_threshold(image, protocol, scores):
            cases.append((point.f1, f"F1 {point.f1:.3f}", pair))
        elif image.aep is not None:
            cases.append((-image.aep, f"AEP {image.aep:.2f}", pair))
    folder.mkdir(parents=True, exist_ok=True)
    for rank, (_, figure, pair) in enumerate(sorted(cases, key=lambda case: case[0])[:count], 1):
        pixels = classify_pixels(pair, protocol, scores.threshold or 0.5)
        name = re.sub(r"[^\w.-]+", "-", pair.name)[-60:]
        draw_overlay(f"{pair.name}: {figure}", *pixels).savefig(folder / f"{rank:02}-{name}.png")


def _at_best_threshold(
    image: ImageScore, protocol: ScoringProtocol, scores: Scores
) -> CurvePoint | None:
    if image.counts is None or scores.threshold is None:
        return None
    return curve_point(
        scores.threshold, image.counts[abs(protocol.levels - scores.threshold).argmin()]
    )


def _state(image: ImageScore) -> str:
    if image.refusals:
        return "refused"
    return "missing" if image.is_missing else "empty" if image.is_empty else "scored"
