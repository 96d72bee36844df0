"""SWC files as different programs write them."""

import re

import numpy as np
import pytest

from midrib import limits
from midrib.errors import InputError
from midrib.formats.gt.scale import Scale
from tests.support.geometry.tracings import measured_tracing
from tests.support.tracing_files import (
    graph_in,
    length_of,
    lines_of,
    orders_of,
    roots_of,
    strands_of,
    swc,
    tracing_in,
)

ROWS = [(0, 20, 10, 2, -1), (0, 20, 30, 2, 1), (0, 30, 30, 2, 2), (0, 20, 50, 2, 2)]
FORK = swc(*ROWS)
LINES = [[(20, 10), (20, 30), (20, 50)], [(20, 30), (30, 30)]]
SNT = "# Exported from SNT v4.2.1 on 2024-01-01\n#\n"
MIDRIB = "# pixel_size 1 px\n# written by Midrib\n"


def reordered(text, separator=","):
    return "\n".join(separator.join(line.split()[::-1]) for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        FORK,
        "\ufeff# A neuron\r\n\r\n" + FORK.replace("\n", " # µm\r\n"),
        ("# checked to 1 µm …\n" + FORK).encode("cp1252"),
        FORK.replace("\n", "\r"),
        "# padded\0\n" + FORK,
        "# Pixel size: unknown\n" + FORK,
        "# OFFSET 20 30 0\n" + swc(*((kind, x - 20, y - 30, *more) for kind, x, y, *more in ROWS)),
        FORK.replace(" ", "\t"),
        FORK.replace(" ", "\t\t"),
        "n,type,x,y,z,radius,parent\n" + FORK.replace(" ", ","),
        reordered("id type x y z radius parent\n" + FORK),
        "id type x y z diameter parent\n" + FORK.replace(" 0 2 ", " 0 4 "),
        FORK.replace(" ", ", "),
        FORK.replace(" ", ",").replace("-1", "-1,,"),
        FORK.replace(" ", ";"),
        "#n type x y z radius parent seg_id level mode\n" + FORK.replace("\n", " 0 1 0\n"),
        "".join(reversed(FORK.splitlines(keepends=True))),
        FORK.replace("-1", "0"),
        FORK.replace("-1", "NA"),
        *(FORK.replace("-1", "").replace(" ", separator) for separator in " ,;\t"),
        re.sub(r"(?m)^(?=\d)|(?<= )(?=\d$)", "72057594062103914", FORK),
        "# parent radius z y x type id\n" + reordered(FORK, " "),
        "# Columns: parent, r, z (px), y (px), x (px), type, id\n" + reordered(FORK, "\t"),
        "# id type y x z radius parent\n" + swc(*((t, y, x, r, p) for t, x, y, r, p in ROWS)),
        "# Each point has x y z and radius, and also a type, an id and a parent\n" + FORK,
        FORK.replace("-1", "1"),
        FORK.replace(" 0 2 ", " 0,000 2,000 "),
        FORK.replace(" 0 2 ", " 0 2,0 ").replace(" ", ";"),
        FORK.replace("4 0", "4.0e+01 0"),
    ],
)
def test_each_form_gives_the_same_tree(text):
    (target,), scale = tracing_in(text)
    assert (lines_of(target.graph), roots_of(target.graph), scale) == (LINES, [(20, 10)], None)
    assert (set(target.graph.radii), set(target.graph.labels)) == ({2}, {""})


@pytest.mark.parametrize(
    ("radius", "separator"),
    [("NA", " "), ("nan", " "), ("0", " "), ("-1", " "), ("", ","), ("", "\t")],
)
def test_radii_may_be_missing(radius, separator):
    graph = graph_in(FORK.replace(" 0 2 ", f" 0 {radius} ").replace(" ", separator))
    assert (lines_of(graph), np.isnan(graph.radii).all()) == (LINES, True)


@pytest.mark.parametrize(
    ("header", "scale"),
    [
        ("# pixel_size 0.5 um", Scale(0.5, "um")),
        ("# Pixel size: 0.5µm", Scale(0.5, "um")),
        ("# Pixel size = 0.5 microns/pixel", Scale(0.5, "um")),
        ("# Units: um\n# pixel_size 500 nm", Scale(0.5, "um")),
        ("# pixel_size 0.5 0.5 2 um", Scale(0.5, "um")),
        ("# pixel_size 0.5 x 0.5 mm", Scale(0.5, "mm")),
        ("# All positions and radii in microns\n# Voxel separation (x,y,z): 0.5, 0.5, 2.0", None),
        ("# All positions and radii in µm\n# Voxel separation (x,y,z): 0.5, 0.5, 2.0", None),
        ("# All positions and radii in Âµm\n# Voxel separation (x,y,z): 0.5, 0.5, 2.0", None),
        ("# All positions and radii in \\u00B5m\n# Voxel separation (x,y,z): 0.5, 0.5, 2.0", None),
        ("# Voxel separation (x,y,z): 5.0E-1,5.0E-1,0.0", None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_header_brings_points_radii_and_depths_to_pixels(header, scale, encoding):
    text = header + "\n" + swc((0, 20, 10, 2, -1), (0, 20, 40, 2, 1, 40), scale=0.5)
    (target,), stated = tracing_in(text.encode(encoding))
    assert stated == (scale or Scale(0.5, "um"))
    assert target.graph.points.tolist() == [[20, 10, 0], [20, 40, 40]]
    assert target.graph.radii.tolist() == [2, 2]


@pytest.mark.parametrize(
    "header", ["# pixel_size 0.5 2 um", "# Voxel separation (x,y,z): 0.5, 2.0, 7.0"]
)
def test_oblong_pixels_place_x_and_y_each_by_its_own_side(header):
    (target,), scale = tracing_in(f"{header}\n1 0 10 10 3 1 -1\n2 0 10 40 3 1 1")
    assert (target.graph.points.tolist(), scale) == ([[20, 5, 6], [20, 20, 6]], Scale(0.5, "um", 4))


def test_navis_says_when_its_points_count_voxels():
    (target,), scale = tracing_in('# Meta: {"id": "7", "units": "8.0 nanometer"}\n' + FORK)
    assert (lines_of(target.graph), scale) == (LINES, Scale(8, "nm"))


def test_snt_says_when_its_points_are_pixels():
    (target,), scale = tracing_in("# All positions and radii in pixels\n" + FORK)
    assert (lines_of(target.graph), scale) == (LINES, None)


def test_points_that_are_said_to_be_pixels_stay_so_beside_a_pixel_size():
    header = "# Coordinates are in pixels\n# pixel_size 0.5 0.5 2 um\n"
    (target,), scale = tracing_in(header + swc((0, 20, 10, 2, -1), (0, 20, 40, 2, 1, 10)))
    assert (target.graph.points.tolist(), scale) == ([[20, 10, 0], [20, 40, 40]], Scale(0.5, "um"))


@pytest.mark.parametrize(("factors", "notes"), [("1.0 1.0 1.0 ", 0), ("1 1 1", 0), ("1 1 1.5", 1)])
def test_a_scale_of_unknown_meaning_is_noted(factors, notes):
    (target,), scale = tracing_in(f"# SCALE {factors}\n{FORK}", said := [])
    assert (lines_of(target.graph), scale, len(said)) == (LINES, None, notes)


def test_a_strand_keeps_its_type_at_a_fork_and_else_takes_the_longest_way():
    stem = [(3, 20, 10, 1, -1), (3, 20, 30, 1, 1), (3, 25, 30, 1, 2), (3, 26, 30, 1, 3)]
    assert lines_of(graph_in(swc(*stem, (3, 20, 31, 1, 2), (3, 20, 90, 1, 5))))[0][-1] == (20, 90)
    assert lines_of(graph_in(swc(*stem, (3, 20, 31, 1, 2, 50))))[0][-1] == (20, 31)
    first, second = strands_of(graph_in(swc(*stem, (2, 20, 90, 1, 2))))
    assert (first.points[-1], first.labels, second.labels) == (
        (26, 30),
        ["basal dendrite"],
        ["axon"],
    )


@pytest.mark.parametrize("header", [SNT, MIDRIB])
def test_a_file_that_is_written_path_by_path_keeps_its_paths(header):
    assert lines_of(graph_in(header + FORK)) == [
        [(20, 10), (20, 30), (30, 30)],
        [(20, 30), (20, 50)],
    ]


def test_types_are_labels_and_may_change_along_a_strand():
    rows = [(kind, 20, 10 * n + 10, 1, n or -1) for n, kind in enumerate([0, 0, 2, 4, 5, 12])]
    (strand,) = strands_of(graph_in(swc(*rows)))
    assert strand.labels == ["", "axon", "apical dendrite", "type 5", "type 12"]
    (strand,) = strands_of(graph_in(MIDRIB + "# type 5 tap root #2\n" + swc(*rows)))
    assert strand.labels[3] == "tap root #2"


def test_types_that_only_mark_forks_and_tips_are_no_labels():
    rows = [
        (1, 9, 9, 3, -1),
        (2, 9, 20, 1, 1),
        (5, 9, 30, 1, 2),
        (6, 9, 50, 1, 3),
        (6, 5, 35, 1, 3),
    ]
    assert set(graph_in(swc(*rows)).labels) == {"axon"}


ARMS = [(3, 112, 100, 1, 1), (3, 160, 100, 1, 2), (2, 88, 100, 1, 1), (2, 30, 100, 1, 4)]


@pytest.mark.parametrize(
    "more",
    [
        [],
        [(1, 100, 88, 12, 1), (1, 100, 112, 12, 1)],
        [(1, 100, 94, 9, 1), (1, 100, 88, 3, 6), (1, 100, 106, 9, 1), (1, 100, 112, 3, 8)],
    ],
    ids=["one point", "three points", "cylinders"],
)
def test_a_soma_is_one_root_and_no_branch(more):
    graph = graph_in(swc((1, 100, 100, 12, -1), *ARMS, *more))
    assert (roots_of(graph), orders_of(graph), length_of(graph)) == ([(100, 100)], [0, 0], 130)
    assert graph.radii[graph.somas].tolist() == [12]


def test_a_somas_contour_becomes_its_centre_and_adds_no_length():
    ring = [(1, 110, 100, 0, -1), (1, 100, 110, 0, 1), (1, 90, 100, 0, 2), (1, 100, 90, 0, 3)]
    graph = graph_in(swc(*ring, (3, 150, 100, 1, 1), (2, 100, 20, 1, 4)))
    assert (roots_of(graph), orders_of(graph), length_of(graph)) == ([(100, 100)], [0, 0], 110)
    assert graph.radii[graph.somas].tolist() == [10]


def test_a_soma_is_the_root_wherever_the_file_starts():
    rows = [(2, 30, 100, 1, -1), (2, 88, 100, 1, 1), (1, 100, 100, 12, 2), (3, 160, 100, 1, 3)]
    graph = graph_in(swc(*rows, (2, 88, 90, 1, 2)))
    assert sorted(strands_of(graph)) == [
        ([(88, 100), (88, 90)], 1, ["axon"]),
        ([(100, 100), (88, 100), (30, 100)], 0, ["axon"]),
        ([(100, 100), (160, 100)], 0, ["basal dendrite"]),
    ]


@pytest.mark.parametrize(
    ("radii", "least"), [([2, 0, 2, 2], 4), ([0, 2, 2, 2], 4), ([2, 2, 0, 0], 4), ([2, 2, 2, 0], 0)]
)
def test_a_radius_of_0_is_a_width_only_where_a_tip_tapers(radii, least):
    rows = [(3, 20, 10 + 20 * n, radius, n or -1) for n, radius in enumerate(radii)]
    (branch,) = measured_tracing(graph_in(swc(*rows))).branches
    assert (branch.widths.min(), branch.mean_width == 4) == (least, least == 4)


@pytest.mark.parametrize("more", [[], [(1, 90, 41, 9, 3), (1, 90, 59, 9, 3)]])
def test_a_second_soma_adds_no_width_and_no_branch(more):
    rows = [(1, 20, 50, 12, -1), (3, 50, 50, 1, 1), (1, 90, 50, 9, 2), (3, 150, 50, 1, 3)]
    network = measured_tracing(graph_in(swc(*rows, *more)))
    assert {width for branch in network.branches for width in branch.widths} == {2}
    assert sum(branch.length for branch in network.branches) == 130
    assert network.strands[0].widths.tolist() == [2, 2, 18, 2]


def test_a_file_with_type_1_throughout_is_not_one_soma():
    graph = graph_in(swc(*((1, *row[1:]) for row in ROWS)))
    assert (lines_of(graph), set(graph.labels), len(graph.somas)) == (LINES, {""}, 0)


def test_a_long_thin_line_of_type_1_is_a_strand():
    graph = graph_in(
        swc((1, 20, 10, 2, -1), (1, 20, 30, 2, 1), (3, 30, 30, 2, 2), (1, 20, 50, 2, 2))
    )
    assert (lines_of(graph), len(graph.somas)) == (LINES, 0)


def test_all_trees_of_a_file_are_one_target():
    graph = graph_in(FORK + "9 1 60 30 0 4 -1\n10 3 70 9 0 1 -1\n11 3 70 19 0 1 10")
    assert (roots_of(graph), orders_of(graph)) == ([(20, 10), (60, 30), (70, 9)], [0, 1, 0])


def test_repeated_points_make_no_branch():
    repeated = [(0, 20, 30, 2, 2), (0, 20, 30, 2, 2), (0, 20, 30, 2, 6), (0, 9, 30, 2, 7)]
    graph = graph_in(swc(*ROWS, *repeated, (0, 20, 50, 2, 4), (0, 20, 10, 2, 1)))
    assert lines_of(graph) == [*LINES, [(20, 30), (9, 30)]]
    assert np.count_nonzero(np.bincount(graph.links.ravel()) == 1) == 4


def test_in_midribs_files_a_repeated_point_starts_a_strand_with_its_own_radius():
    rows = [(1, 9, 9, 8, -1), (0, 9, 9, 3, 1), (0, 9, 30, 2, 2), (0, 9, 30, 1, 3), (0, 9, 50, 1, 4)]
    graph = graph_in(MIDRIB + swc(*rows))
    assert (orders_of(graph), graph.radii.tolist()) == ([0, 1], [8, 3, 2, 1, 1])
    assert (len(graph.somas), len(graph_in(MIDRIB + "# no soma 1\n" + swc(*rows)).somas)) == (1, 0)


def test_midribs_first_exports_have_no_soma_and_no_dendrites():
    rows = [
        (1, 9, 9, 2, -1),
        (3, 9, 9, 2, 1),
        (3, 9, 30, 2, 2),
        (3, 9, 35, 2, 3),
        (3, 90, 30, 1, 3),
    ]
    header = "# pixel_size 0.05 mm\n# id type x y z radius parent\n"
    graph = graph_in(header + swc(*rows, scale=0.05))
    assert strands_of(graph) == [
        ([(9, 9), (9, 30), (9, 35)], 0, [""]),
        ([(9, 30), (90, 30)], 1, [""]),
    ]
    assert not len(graph.somas)


@pytest.mark.parametrize("step", [1, 0], ids=["a comb", "one place"])
@pytest.mark.full
def test_a_hundred_thousand_points_are_read(step):
    spine = [(0, 1 + step * n / 200, 9, 1, n or -1) for n in range(80_000)]
    teeth = [(0, x, 20, 1, 4 * n + 1) for n, (_, x, *_) in enumerate(spine[::4])]
    # The spine is a further strand only if it has a length.
    assert len(set(graph_in(swc(*spine, *teeth)).strands.tolist())) == 20_000 + step


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("Some words", "not SWC"),
        (FORK.encode("utf-16"), "Save it as UTF-8"),
        ("1,0,1,1,0,1,\n2,0,9,9,0,1,NA", "column of parents is empty"),
        (FORK + "5 0 1 1 0 1 8", "parent on line 5 is 8"),
        (FORK + "5 0 1 1 0 1 7\n6 0 1 1 0 1 7\n7 0 1 1 0 1 6", "line 7 is its own ancestor"),
        (FORK + "2 0 1 1 0 1 1", "Lines 2 and 5 both"),
        (FORK + "5 0 1 1 1", "Line 5 lacks"),
        (FORK + "5 0 1 1 1 4", "Line 5 lacks"),
        (FORK.replace("0 2 -1", "2 -1"), "Line 1 lacks"),
        (FORK + "7.2e+17 0 1 1 0 1 4", "out of range"),
        (FORK + "5 0 1,5 1.5 0 1 4", "decimals with a point"),
        (FORK + "5 0 1,500 1 0 1 4", "decimals with a point"),
        (FORK.replace(" ", ",") + "5,0,1,200,1,0,1,4", "Line 5 has more columns than line 1"),
        (FORK + "5 0 nan 1 0 1 4", "x on line 5 is 'nan'"),
        (FORK + "5 0 1 1 0 1 1.5", "not whole"),
        ("# pixel_size 0.5\n" + FORK, "a size and a unit"),
        ("# pixel_size 0 mm\n" + FORK, "above 0"),
        ("# pixel_size 0,5 mm\n" + FORK, "decimals with a point"),
        ("# pixel_size 1 1 1 1 mm\n" + FORK, "more than three"),
        ("# pixel_size 0.01 mm\n" + FORK, "pixel size is probably wrong"),
        (swc(*ROWS, scale=50), "# pixel_size"),
        (swc(*ROWS, scale=-1), "origin"),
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
        tracing_in(FORK)
