"""Writes several detectors' scores on one GT as a table like the paper's."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from midrib.evaluation.detection.results import Scores
from midrib.formats.stored.model_card import MODELS, ModelCard

COLUMNS = (
    *("Model", "Backbone", "Minutes", "Steps", "F1", "AEP", "Graph F1", "One component"),
    *("Turned", "Scaled", "Flipped"),
)
_TEXT_COLUMNS, _FIRST_SCORE_COLUMN = 2, 4  # columns


class BenchmarkResult(NamedTuple):
    card: ModelCard
    scores: Scores
    graph_f1: float | None
    connected_share: float  # the share of its graphs that are one component
    turned: float | None
    scaled: float | None
    flipped: float | None

    @property
    def title(self) -> str:
        return MODELS[self.card.settings.model].title

    @property
    def cells(self) -> list[str]:
        progress = self.card.progress
        scores = (self.scores.f1, self.scores.aep, *self[2:])
        return [
            *(self.title, self.card.settings.backbone or ""),
            *(f"{progress.seconds / 60:.1f}", str(progress.steps)),
            *("" if score is None else f"{score:.3f}" for score in scores),
        ]


def as_csv(results: Sequence[BenchmarkResult]) -> str:
    table = io.StringIO()
    header = [column.lower().replace(" ", "_") for column in COLUMNS]
    csv.writer(table, lineterminator="\n").writerows(
        [header, *(result.cells for result in results)]
    )
    return table.getvalue()


def as_markdown(results: Sequence[BenchmarkResult], caption: str) -> str:
    rule = "|---" * _TEXT_COLUMNS + "|--:" * (len(COLUMNS) - _TEXT_COLUMNS) + "|"
    header, *rows = (f"| {' | '.join(row)} |" for row in (COLUMNS, *_rows(results, "**{}**")))
    return "\n".join([header, rule, *rows, "", caption, ""])


def as_latex(results: Sequence[BenchmarkResult], caption: str) -> str:
    """Returns a table that needs no LaTeX package."""
    header, *rows = (
        " & ".join(row) + r" \\" for row in (COLUMNS, *_rows(results, r"\textbf{{{}}}"))
    )
    layout = "l" * _TEXT_COLUMNS + "r" * (len(COLUMNS) - _TEXT_COLUMNS)
    lines = [r"\begin{table*}", r"\centering\small", rf"\caption{{{caption}}}"]
    lines += [rf"\begin{{tabular}}{{{layout}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table*}", ""])


def _rows(results: Sequence[BenchmarkResult], bold: str) -> list[list[str]]:
    """Returns the cells, with the best of each score in bold. `_` is escaped for both formats."""
    rows = [[cell.replace("_", r"\_") for cell in result.cells] for result in results]
    for column in range(_FIRST_SCORE_COLUMN, len(COLUMNS) if len(rows) > 1 else 0):
        values = [row[column] for row in rows if row[column]]
        best = (min if COLUMNS[column] == "AEP" else max)(values, key=float, default=None)
        for row in rows:
            row[column] = bold.format(best) if row[column] == best else row[column]
    return rows
