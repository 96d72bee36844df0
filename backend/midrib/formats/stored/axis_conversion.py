"""Converts between an axis and its stored form."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from midrib.choices import Method
from midrib.formats.stored.axis import StoredAxis, StoredContour, StoredLadder, read_axis
from midrib.formats.stored.standard import TargetProfile
from midrib.formats.stored.tracing_conversion import from_stored_tracing, to_stored_tracing
from midrib.skeleton.arrays import Point
from midrib.skeleton.axis.graph import Axis
from midrib.skeleton.pruning.autoske import count_pixels, measure_rungs, weight_scale
from midrib.skeleton.pruning.ladder import Ladder


def to_stored(
    axis: Axis, outline: Sequence[tuple[Point, str]], ladders: Mapping[Method, Ladder]
) -> StoredAxis:
    return StoredAxis(
        format_version=1,
        width=axis.width,
        height=axis.height,
        area=axis.area,
        tip_count=axis.tip_count,
        x=axis.points[:, 0].tolist(),
        y=axis.points[:, 1].tolist(),
        depths=axis.depths.tolist(),
        offsets=axis.offsets.tolist(),
        ends=axis.ends.tolist(),
        outline=[StoredContour(start=start, steps=steps) for start, steps in outline],
        ladders={
            method: StoredLadder(pool=list(ladder.pool), rungs=list(ladder.rungs), best=ladder.best)
            for method, ladder in ladders.items()
        },
        tracing=to_stored_tracing(axis.lines) if axis.lines else None,
    )


def decode_axis(data: bytes) -> Axis:
    return from_stored(read_axis(data))


def from_stored(stored: StoredAxis) -> Axis:
    return Axis(
        width=stored.width,
        height=stored.height,
        area=stored.area,
        points=np.column_stack([stored.x, stored.y]).astype(np.int32),
        depths=np.array(stored.depths, np.int32),
        offsets=np.array(stored.offsets, np.int32),
        ends=np.array(stored.ends, np.int32),
        tip_count=stored.tip_count,
        lines=from_stored_tracing(stored.tracing) if stored.tracing else None,
    )


def profile_of(axis: Axis, autoske: Ladder) -> TargetProfile:
    fewest = autoske.rungs[-1].stop
    areas, lengths, depths = measure_rungs(axis, autoske).T.tolist()
    return TargetProfile(
        fixed=list(autoske.pool[:fewest]),
        tips=list(autoske.pool[fewest:]),
        best=autoske.rungs[autoske.best].stop - fewest,
        areas=areas,
        lengths=lengths,
        depths=depths,
        area=max(axis.area, 1),
        diagonal=math.hypot(*axis.box[2:]),
        pixels=count_pixels(axis) - sum(lengths),
        weight_scale=weight_scale(axis, autoske.pool, fewest),
    )
