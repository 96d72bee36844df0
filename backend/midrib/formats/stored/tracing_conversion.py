"""Converts between a traced axis's lines and their stored form."""

from itertools import pairwise
from math import isnan, nan

import numpy as np

from midrib.formats.stored.tracing import StoredTracing
from midrib.skeleton.axis.traced_lines import TracedLines


def to_stored_tracing(lines: TracedLines) -> StoredTracing:
    radii = map(_unless_nan, lines.radii.tolist())
    rows = list(zip(*lines.points.T.tolist(), radii, strict=True))
    return StoredTracing(
        lines=[rows[start:stop] for start, stop in pairwise(lines.offsets.tolist())],
        attachments=np.flatnonzero(lines.is_attachment).tolist(),
        somas=[(node, _unless_nan(radius)) for node, radius in sorted(lines.somas.items())],
    )


def from_stored_tracing(stored: StoredTracing) -> TracedLines:
    rows = np.array([row for line in stored.lines for row in line], np.float64)  # None gives NaN
    return TracedLines(
        points=rows[:, :3],
        radii=rows[:, 3],
        offsets=np.cumsum([0, *map(len, stored.lines)], dtype=np.int32),
        is_attachment=np.isin(np.arange(len(stored.lines)), stored.attachments),
        somas={node: nan if radius is None else radius for node, radius in stored.somas},
    )


def _unless_nan(radius: float) -> float | None:
    return None if isnan(radius) else radius
