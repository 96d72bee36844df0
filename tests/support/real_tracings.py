"""The files in the folder `tracings` of the real data, and what they hold."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest

from tests.support.shapes import png


class RealTracing(NamedTuple):
    name: str
    size: tuple | None  # of a blank picture, where it has none of its own
    plants: int
    strands: int | list  # in all, or of each order
    length: float  # in x and y
    unit: str

    def files(self, real_data):
        path = real_data / "tracings" / self.name
        if self.size:
            picture = {"a.png": png(np.zeros(self.size[::-1], bool))}
        else:
            picture = {"a.tif": path.with_suffix(".tif").read_bytes()}
        return picture | {f"a{path.suffix}": path.read_bytes()}

    def check(self, rows):
        """`rows` are those of branches.csv."""
        counts = strands_by_order(rows)
        assert (counts if isinstance(self.strands, list) else sum(counts)) == self.strands
        length = sum(float(row["projected_length"]) for row in rows)
        assert (length, rows[0]["unit"]) == (pytest.approx(self.length, 1e-3), self.unit)
        assert len({row["target"] for row in rows}) == self.plants
        if self.name == "TreeV.swc":
            assert [float(row["mean_width"]) for row in rows] == [2] * 31


# A tree whose root is an endpoint has one strand for each tip.
REAL_TRACINGS = [
    RealTracing("OP_1-gs.swc", (512, 512), 1, 49, 601.7, "um"),
    RealTracing("TreeV.swc", None, 1, 16, 569.3, "um"),
    RealTracing("2012_11_21_09h00_chl110_1_1.rsml", (3300, 2400), 5, [5, 48], 9555.7, "px"),
    RealTracing("lupin.rsml", (1500, 3300), 1, [1, 60], 175.1 / 2.54, "inch"),
    RealTracing("beetroot_0.rsml", (833, 1269), 1, [1, 1], 984.9, "px"),
]


def strands_by_order(rows):
    counts = Counter({(row["target"], row["strand"]): row["order"] for row in rows}.values())
    return [counts[str(order)] for order in range(len(counts))]
