"""Several detectors' scores on one GT, as the paper's table."""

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
_TEXTS, _FIRST_SCORE = 2, 4  # columns


class BenchmarkResult(NamedTuple):
    card: ModelCard
    scores: Scores
    graph_f1: float | None
    whole: float  # the share of its graphs that are one component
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
            *(self.title, self.card.settings.backbone),
            *(f"{progress.seconds / 60:.1f}", str(progress.steps)),
            *("" if own is None else f"{own:.3f}" for own in scores),
        ]


def as_csv(outcomes: Sequence[BenchmarkResult]) -> str:
    table = io.StringIO()
    heads = [own.lower().replace(" ", "_") for own in COLUMNS]
    csv.writer(table, lineterminator="\n").writerows([heads, *(own.cells for own in outcomes)])
    return table.getvalue()


def as_markdown(outcomes: Sequence[BenchmarkResult], caption: str) -> str:
    rule = "|---" * _TEXTS + "|--:" * (len(COLUMNS) - _TEXTS) + "|"
    heads, *rows = (f"| {' | '.join(row)} |" for row in (COLUMNS, *_rows(outcomes, "**{}**")))
    return "\n".join([heads, rule, *rows, "", caption, ""])


def as_latex(outcomes: Sequence[BenchmarkResult], caption: str) -> str:
    """It needs no package."""
    heads, *rows = (
        " & ".join(row) + r" \\" for row in (COLUMNS, *_rows(outcomes, r"\textbf{{{}}}"))
    )
    layout = "l" * _TEXTS + "r" * (len(COLUMNS) - _TEXTS)
    lines = [r"\begin{table*}", r"\centering\small", rf"\caption{{{caption}}}"]
    lines += [rf"\begin{{tabular}}{{{layout}}}", r"\hline", heads, r"\hline", *rows, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table*}", ""])


def _rows(outcomes: Sequence[BenchmarkResult], bold: str) -> list[list[str]]:
    """With the best of each score in bold. Both Markdown and LaTeX need `_` escaped."""
    rows = [[cell.replace("_", r"\_") for cell in own.cells] for own in outcomes]
    for column in range(_FIRST_SCORE, len(COLUMNS) if len(rows) > 1 else 0):
        values = [row[column] for row in rows if row[column]]
        best = (min if COLUMNS[column] == "AEP" else max)(values, key=float, default=None)
        for row in rows:
            row[column] = bold.format(best) if row[column] == best else row[column]
    return rows
