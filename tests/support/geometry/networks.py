"""Drawn networks, and the means to name their parts by place."""

import numpy as np
from PIL import Image
from scipy.io import loadmat

from midrib.formats.stored.axis import ANY_AXIS, PackedAxis
from midrib.formats.stored.axis_conversion import from_stored
from midrib.skeleton.network.measure_network import measure_network
from midrib.skeleton.target_axis import prepare_target
from tests.support.shapes import strokes

SIZE = (260, 320)


def lattice():
    """Two rails and two rungs, which join in one loop and cross nowhere."""
    rails = (20, 60, 300, 60), (20, 200, 300, 200)
    return strokes(*rails, (100, 60, 100, 200), (220, 60, 220, 200), size=SIZE, width=7)


def plant():
    """A main root from (60, 20), and three laterals, of which two cross at (176, 110)."""
    main = strokes((60, 20, 60, 120), size=SIZE, width=13) | strokes((60, 120, 60, 245), size=SIZE)
    laterals = (60, 60, 290, 160), (60, 160, 290, 60), (60, 200, 200, 235)
    return main | strokes(*laterals, size=SIZE, width=5)


def ladder():
    """A main root with six pairs of laterals, of which each pair crosses once."""
    size, tops = (560, 200), range(40, 520, 84)
    laterals = [(30, y + down, 170, y + 56 - down) for y in tops for down in (0, 56)]
    return strokes((30, 8, 30, 550), size=size, width=9) | strokes(*laterals, size=size, width=5)


def merging():
    """One lateral of a main root joins the other at (130, 80), and ends at (200, 90)."""
    laterals = (30, 60, 310, 100), (30, 140, 130, 80), (130, 80, 200, 90)
    return strokes((30, 10, 30, 250), size=SIZE, width=11) | strokes(*laterals, size=SIZE, width=7)


def crossed(angle, width=7):
    """Two lines of 240 px that cross in their middles."""
    turns = np.radians([10, 10 + angle])
    halves = np.rint(120 * np.column_stack([np.cos(turns), np.sin(turns)])).astype(int).tolist()
    return strokes(
        *((160 - x, 130 - y, 160 + x, 130 + y) for x, y in halves), size=SIZE, width=width
    )


def real_networks(data):
    for path in sorted(data.glob("networks/drive/*/*_manual/*.gif")):
        yield np.asarray(Image.open(path).convert("L")) > 127
    for path in sorted(data.glob("networks/roots/valannot/*.png")):
        yield np.asarray(Image.open(path)).any(axis=2)
    for path in sorted(data.glob("networks/cracks/groundTruth/*.mat")):
        yield loadmat(path)["groundTruth"][0, 0]["Segmentation"] == 2


def suggested(shape, structure):
    return prepare_target(shape, structure).suggestion


def measured(shape, structure):
    axis, choice, _ = suggested(shape, structure)
    return measure_network(axis, shape, choice, structure)


def axis_of(target):
    """Of a task's or an item's target."""
    stored = ANY_AXIS.validate_python(target["axis"])
    return from_stored(stored.unpack() if isinstance(stored, PackedAxis) else stored)


def segment_at(axis, x, y):
    nearest = np.hypot(*(axis.points - (x, y)).T).argmin()
    return int(np.searchsorted(axis.offsets, nearest, side="right") - 1)


def tip_at(axis, x, y):
    return int(np.hypot(*(axis.nodes[: axis.tip_count, :2] - (x, y)).T).argmin())


def as_opened(target, **changes):
    """Returns a target of an answer that accepts the suggestion, but for `changes`."""
    return {"id": target["id"], "tips": target["suggested"], **target["markup"], **changes}
