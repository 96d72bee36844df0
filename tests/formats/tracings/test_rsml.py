"""RSML files as different programs write them."""

import numpy as np
import pytest

from midrib import limits
from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from midrib.formats.importing.tracings.rsml import read_rsml
from tests.support.geometry.tracings import measured_tracing
from tests.support.tracing_files import (
    diameters,
    forks_of,
    graph_in,
    length_of,
    lines_of,
    orders_of,
    root,
    roots_of,
    rsml,
    strands_of,
    tracing_in,
)

STEM = [(20, 10), (20, 50)]
AT = '<sample position="{}" value="{}"/>'


def test_each_plant_is_a_target_with_its_roots_linked():
    hair = root([(30, 20), (30, 25)])
    first = root(STEM, root([(20, 20), (40, 20)], hair), root([(20, 40), (9, 40)]))
    one, other = tracing_in(rsml(first + root([(5, 5), (5, 9)]), root([(70, 5), (70, 9)]))).targets
    assert (one.label, other.label, lines_of(other.graph)) == ("p0", "p1", [[(70, 5), (70, 9)]])
    assert (orders_of(one.graph), roots_of(one.graph)) == ([0, 1, 2, 1, 0], [(20, 10), (5, 5)])
    assert (forks_of(one.graph), length_of(one.graph)) == ([(20, 20), (20, 40), (30, 20)], 80)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("point", "Point").replace(" x=", " X="),
        lambda text: text.replace("<rsml ", '<rsml xmlns="urn:rsml" '),
        lambda text: text.replace(" x=", ' coord_t="1" coord_x=').replace(" y=", " coord_y="),
        lambda text: text.replace("polyline", "rootnavspline"),
        lambda text: text.replace("polyline", "spline"),
        lambda text: text.replace('"20"', '"20,0"'),
        lambda text: text.replace("<polyline>", '<polyline><point x="20" y="10"/>'),
        lambda text: text.replace("<geometry>", '<geometry><spline><point x="1" y="1"/></spline>'),
        lambda text: text.replace(
            "</root>",
            '<annotations><annotation><point x="1" y="1"/></annotation></annotations></root>',
        ),
    ],
)
def test_each_dialect_gives_the_same_root(change):
    assert graph_in(change(rsml(root(STEM)))).points.tolist() == [[20, 10, 0], [20, 50, 0]]


@pytest.mark.parametrize(
    ("start", "encoding"), [("\r\n", "utf-8"), ("", "utf-16"), ("", "windows-1252")]
)
def test_a_file_is_read_in_the_encoding_that_it_declares(start, encoding):
    text = rsml(
        root(STEM, attributes='label="latérale"'),
        metadata="<unit>µm</unit><resolution>2</resolution>",
    )
    data = f'{start}<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding)
    (target,), scale = tracing_in(data, [], "rsml")
    assert (target.graph.labels, scale.pixel_size) == (("latérale",), 0.5)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        tracing_in(text.encode("windows-1252"), [], "rsml")


def test_points_that_are_placed_by_the_files_own_resolution_keep_it():
    text = rsml(root([(2, 1), (2, 5)]), metadata="<unit>mm</unit><resolution>10</resolution>")
    (target,), scale = read_rsml(text.encode(), [], Scale(0.1, "mm"))
    assert (lines_of(target.graph), scale) == ([STEM], Scale(0.1, "mm"))


def test_z_counts_in_a_length_and_in_finding_the_fork():
    point = '<point x="{}" y="{}" z="{}"/>'
    lateral = root([(20, 25, 60), (30, 25, 60)], point=point)
    graph = graph_in(rsml(root([(20, 10, 0), (20, 40, 40), (20, 10, 80)], lateral, point=point)))
    assert (length_of(graph), graph.points[graph.links[-1, 0]].tolist()) == (110, [20, 25, 60])


@pytest.mark.parametrize(
    ("attributes", "label"),
    [
        ('label="tap" po:accession="PO:0020127"', "tap"),
        ('label="" po:accession="PO:0020121"', "lateral root"),
        ('po:accession="PO:0009005"', ""),
    ],
)
def test_a_root_has_its_label_or_else_its_kind(attributes, label):
    assert graph_in(rsml(root(STEM, attributes=attributes))).labels == (label,)


def test_a_parent_turns_at_a_fork_if_the_file_says_so():
    graph = graph_in(rsml(root([*STEM, (9, 55)], root([(20, 50), (20, 300)]))))
    assert strands_of(graph) == [([*STEM, (9, 55)], 0, [""]), ([(20, 50), (20, 300)], 1, [""])]


@pytest.mark.parametrize(
    ("lateral", "length"),
    [([(23, 20), (43, 20)], 20), ([(12, 20), (42, 20)], 30), ([(20, 20), (18, 20), (40, 20)], 24)],
    ids=["short of it", "beyond it", "steps back"],
)
def test_a_lateral_is_tied_to_its_parent_once_and_keeps_its_length(lateral, length):
    graph = graph_in(rsml(root(STEM, root(lateral))))
    assert (orders_of(graph), forks_of(graph), length_of(graph)) == (
        [0, 1],
        [(20, 20)],
        40 + length,
    )


@pytest.mark.parametrize("start", [(20, 10), (20, 5), (20, 50), (20, 55)])
def test_a_lateral_at_an_end_of_its_parent_is_still_its_child(start):
    graph = graph_in(rsml(root(STEM, root([start, (40, start[1])], root([start, (0, start[1])])))))
    assert orders_of(graph) == [0, 1, 2]
    assert length_of(graph) == pytest.approx(80, abs=0.05)


HAIRPIN = [(20, 10), (20, 30), (20, 50), (24, 50), (24, 30), (24, 10)]


@pytest.mark.parametrize(
    ("stated", "start", "fork"),
    [
        ("", (23, 30), (24, 30)),
        ('<parent-node value="1"/>', (23, 30), (20, 30)),
        ("<parent-node>1</parent-node>", (23, 30), (20, 30)),
        ('<parent-node value="2"/>', (20, 30), (20, 30)),
        ('<parent-node value="-1"/>', (23, 30), (24, 30)),
        ('<parent-node value="99"/>', (23, 30), (24, 30)),
        ('<parent-position value="1.5"/>', (23, 40), (20, 40)),
        ('<parent-position value="2.5"/>', (21, 40), (20, 40)),
        ('<parent-position value="30"/>', (23, 40), (20, 40)),
    ],
)
def test_a_lateral_leaves_its_parent_where_the_file_says(stated, start, fork):
    lateral = root([start, (90, 30)], f"<properties>{stated}</properties>")
    assert forks_of(graph_in(rsml(root(HAIRPIN, lateral)))) == [fork]


def test_primaries_from_one_seed_share_a_root():
    starts = [(200, 30), (200, 30), (201, 30)]
    graph = graph_in(rsml("".join(root([start, (start[0], 130)]) for start in starts)))
    assert (roots_of(graph), orders_of(graph), length_of(graph)) == ([(200, 30)], [0, 0, 0], 300)


@pytest.mark.parametrize(
    ("function", "widths"),
    [
        ("", [np.nan] * 3),
        (diameters(0, 0), [np.nan] * 3),
        (diameters(7, 3), [7, 5, 3]),
        (diameters(7, 3, 99, sample='<sample value="{}"/>'), [7, 5, 3]),
        (diameters(7, 3).replace("diameter", "radius"), [14, 10, 6]),
        (diameters(7), [7, 7, 7]),
        (diameters("NaN", 3), [3, 3, 3]),
        (diameters(3, 9, 5, attributes='domain="uniform"'), [3, 9, 5]),
        (diameters(3, 9, 5, attributes='domain="uniform" origin="tip"'), [5, 9, 3]),
        (diameters((20, 7), (0, 3), sample=AT, attributes='domain="length"'), [3, 7, 7]),
    ],
)
def test_a_root_has_its_diameters(function, widths):
    graph = graph_in(rsml(root(STEM, function)))
    found = np.interp([10, 30, 50], graph.points[1:, 1], 2 * graph.radii[1:])
    assert found == pytest.approx(widths, nan_ok=True)


def test_a_lateral_keeps_its_own_diameter_at_its_base():
    graph = graph_in(
        rsml(root(STEM, diameters(20, 20), root([(20, 30), (60, 30)], diameters(6, 2))))
    )
    assert graph.radii[graph.links[-1]].tolist() == [3, 1]


def test_a_diameter_may_be_an_attribute_of_each_point():
    point = '<point coord_x="{}" coord_y="{}" diameter="6"/>'
    assert set(graph_in(rsml(root(STEM, point=point))).radii) == {3}


@pytest.mark.parametrize(
    ("unit", "number", "scale", "notes"),
    [
        ("mm", "<resolution>20</resolution>", Scale(0.05, "mm"), 0),
        ("Centimeters", "<resolution>100</resolution>", Scale(0.01, "cm"), 0),
        ("inch", "<resolution>200.0</resolution>", Scale(0.005, "inch"), 0),
        ("inch", "<resolution>72.0</resolution>", Scale(1 / 72, "inch"), 1),
        ("pixels/mm", "<resolution>2,5</resolution>", Scale(0.4, "mm"), 0),
        ("pixel(um)", "<size>76.0</size>", Scale(76, "um"), 0),
        ("pixel", "<resolution>1</resolution>", None, 0),
        ("", "", None, 0),
        ("pixel", "<resolution>300</resolution>", None, 1),
        ("pixel(um)", "", None, 1),
        ("inch", "<resolution>1,200</resolution>", None, 1),
        ("cm", "<resolution>0</resolution>", None, 1),
        ("cm", "<resolution>1e12</resolution>", None, 1),
        ("inch", "<resolution>many</resolution>", None, 1),
        ("unknown", "<resolution>3</resolution>", None, 1),
    ],
)
def test_points_are_pixels_whatever_the_scale_and_an_unusable_one_is_noted(
    unit, number, scale, notes
):
    (target,), stated = tracing_in(
        rsml(root(STEM), metadata=f"<unit>{unit}</unit>{number}"), said := []
    )
    assert (lines_of(target.graph), stated, len(said)) == ([STEM], scale, notes)


def test_roots_may_nest_deeper_than_python_recurses():
    openings = (root([(20, n / 5), (20, n / 5 + 1)]).removesuffix("</root>") for n in range(1500))
    assert orders_of(graph_in(rsml("".join(openings) + "</root>" * 1500))) == list(range(1500))


def test_the_children_of_a_root_with_no_points_go_to_its_parent():
    text = rsml(root(STEM, root([], root([(20, 30), (40, 30)]))), "")
    (target,), _ = tracing_in(text, notes := [])
    assert (orders_of(target.graph), len(notes)) == ([0, 1], 2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<rsml>", "not valid XML"),
        ("<html/>", "not RSML"),
        (f"<rsml><scene>{root(STEM)}</scene></rsml>", "neither in a plant"),
        (rsml(root([("", 1)])), "point's x"),
        (rsml(root(STEM, diameters(1, attributes='domain="time"'))), "domain is 'time'"),
        (rsml(root([(20, 10), (1e12, 10)], root(STEM))), "limit of 5,000,000 pixels"),
        (rsml(root([(500, 100), (500, 900)])), "x from 500 to 500 and y from 100 to 900. It was"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_bad_file_is_refused_with_the_cause(text, reason):
    with pytest.raises(InputError, match=reason):
        tracing_in(text)


@pytest.mark.parametrize("limit", ["TRACING_BYTES", "TRACED_POINTS", "TRACED_STRANDS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, f"MAX_{limit}", 1)
    with pytest.raises(InputError, match="over the limit"):
        tracing_in(rsml(root(STEM, root(STEM))))


@pytest.mark.parametrize("gap", [0, 4])
def test_a_lateral_at_its_parents_first_point_adds_no_branch(gap):
    lateral = root([(50 + gap, 10), (90 + gap, 10)], root([(50 + gap, 10), (80 + gap, 50)]))
    network = measured_tracing(graph_in(rsml(root([(50, 10), (50, 90)], lateral))))
    rows = [(round(row.length, 1), network.strands[row.strand].order) for row in network.branches]
    assert rows == [(80, 0), (40, 1), (50, 2)]
    assert len({branch.nodes[0] for branch in network.branches}) == 1
