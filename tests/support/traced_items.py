"""An awkward tracing, and the means to compare what is exported with what a file says."""

import csv
import io
from collections import defaultdict
from math import dist
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.support.geometry.networks import as_opened
from tests.support.shapes import png
from tests.support.tracing_files import root, rsml

TRACED = {"source": "image_and_shape", "structure": "tree", "votes_needed": 1}
BLANK = png(np.zeros((160, 200), bool))


def _root(label, points, *laterals, diameter=None):
    samples = f'<sample value="{diameter}"/>' * len(points)
    widths = (
        f'<functions><function name="diameter" domain="polyline">{samples}</function></functions>'
    )
    return root(
        [(*point, 0)[:3] for point in points],
        widths if diameter else "",
        *laterals,
        attributes=f'label="{label}"',
        point='<point x="{}" y="{}" z="{}"/>',
    )


_LATERALS = (
    _root("stepping", [(60, 40), (58, 40), (63, 40), (110, 70)], diameter=2),
    _root("crossing", [(62, 70), (110, 41)], _root("third", [(90, 53), (95, 30)]), diameter=3),
    _root("twin", [(60, 100), (80, 110), (100, 110)]),
    _root("twin", [(60, 100), (80, 110), (104, 125)]),
    _root("diving", [(60, 120), (60, 120), (60, 140, -15)], diameter=1.5),
)
# Three primaries leave one seed, and one of them leaves the picture. A second plant lies over them.
PLANTS = rsml(
    _root("main", [(60, 10), (60, 80), (60, 80), (60, 150)], *_LATERALS, diameter=6)
    + _root("left", [(60, 10), (20, 60), (-12, 90)], diameter=4)
    + _root("right", [(60, 10), (130, 30)], diameter=4),
    _root("main", [(150, 10), (150, 90), (90, 150)], _root("twin", [(150, 50), (190, 71)])),
)
PLANT_FILES = {"a.png": BLANK, "a.rsml": PLANTS.encode()}


def submit_untouched(person):
    while task := person.next_task():
        response = person.submit(task, targets=list(map(as_opened, task["targets"])))
        assert response.status_code == 200, response.text


def rows_in(table):
    return list(csv.DictReader(io.StringIO(table)))


def strands_in(rows):
    """Returns the order, label and length of each strand, and its parent's length."""
    lengths, strands = defaultdict(float), {}
    for row in rows:
        lengths[row["target"], row["strand"]] += float(row["length"])
        strands[row["target"], row["strand"]] = row
    return [
        (int(row["order"]), row["label"], lengths[key], lengths[key[0], row.get("parent")])
        for key, row in strands.items()
    ]


def roots_in(document):
    """Returns the same of an RSML file."""

    def below(parent, order, parent_length):
        for each in parent.findall("root"):
            points = each.find("geometry/polyline")
            line = [[float(point.get(name, 0)) for name in "xyz"] for point in points]
            length = sum(map(dist, line, line[1:]))
            yield order, each.get("label", ""), length, parent_length
            yield from below(each, order + 1, length)

    plants = ElementTree.fromstring(document).iter("plant")
    return [strand for plant in plants for strand in below(plant, 0, 0)]


def assert_same_strands(found, expected):
    found, expected = (sorted(strands) for strands in (found, expected))
    assert [strand[:2] for strand in found] == [strand[:2] for strand in expected]
    for column in (2, 3):
        lengths, stated = (sorted(s[column] for s in strands) for strands in (found, expected))
        assert lengths == pytest.approx(stated, abs=0.03)
