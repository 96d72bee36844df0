"""Lines from CVAT, LabelMe and napari."""

import json

import numpy as np
import pytest
from PIL import Image

from midrib.errors import InputError
from midrib.formats.importing.tracings.polyline_graph import LabelledLine, polyline_graph
from tests.support.geometry.tracings import measured_tracing
from tests.support.reading import read
from tests.support.shapes import photograph, saved
from tests.support.tracing_files import (
    forks_of,
    graph_in,
    length_of,
    lines_of,
    roots_of,
    strands_of,
)

PHOTO = saved(photograph())  # 80 x 60
STEM, SIDE = [(20, 10), (20, 50)], [(20, 30), (70, 30)]
JOINED = [([(20, 10), (20, 30), (20, 50)], 0, ["stem"]), (SIDE, 1, ["side"])]
HEADER = "index,shape-type,vertex-index,axis-0,axis-1"


def joined(*lines):
    return polyline_graph([LabelledLine("", np.pad(line, ((0, 0), (0, 1)))) for line in lines], [])


def cvat(more="", size=(80, 60), **lines):
    shapes = "".join(
        f'<polyline label="{label}" points="{";".join(f"{x},{y}" for x, y in line)}"/>'
        for label, line in lines.items()
    )
    image = '<image name="a.png" width="{}" height="{}">'.format(*size)
    return {"lines.xml": f"<annotations>{image}{shapes}{more}</image></annotations>".encode()}


def labelme(**lines):
    shapes = [
        {"label": label, "points": line, "shape_type": kind}
        for (label, line), kind in zip(lines.items(), ("linestrip", "line"), strict=False)
    ]
    return {"a.json": json.dumps({"shapes": shapes, "imagePath": "a.png"}).encode()}


def napari(**lines):
    rows = [
        f"{index},{('path', 'line')[index]},{vertex},{y},{x},{label}"
        for index, (label, line) in enumerate(lines.items())
        for vertex, (x, y) in enumerate(line)
    ]
    return {"a.csv": "\n".join([f"{HEADER},label", *rows]).encode()}


def imported(files, picture=PHOTO, structure="network", **options):
    return read({"a.png": picture} | files, structure=structure, **options)


@pytest.mark.parametrize("tool", [cvat, labelme, napari])
@pytest.mark.parametrize("structure", ["network", "tree"])
def test_each_tools_lines_are_one_tracing_with_their_labels(tool, structure):
    result = imported(tool(stem=STEM, side=SIDE), structure=structure)
    ((target,),) = result.targets.values()
    assert (strands_of(target.tracing), result.refusals, result.notes) == (JOINED, {}, [])


@pytest.mark.parametrize("tool", [cvat, labelme, napari])
def test_a_dataset_of_shapes_reports_lines(tool):
    result = imported(tool(stem=STEM), structure="shape")
    said = " ".join([*result.notes, *result.refusals.values()])
    assert not any(result.targets.values())
    assert "networks or trees" in said or "has no area" in said


@pytest.mark.parametrize("tool", [cvat, labelme, napari])
def test_patterns_pair_lines_too(tool):
    (name,) = files = tool(stem=STEM, side=SIDE)
    pattern = name.replace("a.", "{name}.")
    result = imported(files, pictures="{name}.png", annotations=pattern)
    assert strands_of(result.targets["a.png"][0].tracing) == JOINED


def test_lines_of_several_files_are_joined():
    files = {
        "1.xml": cvat(stem=STEM)["lines.xml"],
        "2.xml": cvat(stem=STEM, side=SIDE)["lines.xml"],
    }
    (target,) = imported(files, pictures="{name}.png", annotations="*.xml").targets["a.png"]
    assert strands_of(target.tracing) == JOINED


def test_outlines_and_lines_of_one_picture_are_both_targets():
    files = cvat('<polygon label="patch" points="50,5;60,5;60,15"/>', stem=STEM)
    patch, lines = imported(files).targets["a.png"]
    assert (patch.label, patch.tracing, lines_of(lines.tracing)) == ("patch", None, [STEM])


def test_lines_are_resized_with_their_picture_and_may_reach_its_edge():
    result = imported(cvat(size=(160, 120), stem=[(40, 20), (40, 120)]))
    assert lines_of(result.targets["a.png"][0].tracing) == [[(20, 10), (20, 59)]]
    assert result.notes == ["Its lines are resized from 160 x 120 to 80 x 60."]
    assert "another aspect" in imported(cvat(size=(80, 80), stem=STEM)).refusals["a.png"]


@pytest.mark.parametrize(("size", "line"), [((60, 80), STEM), ((80, 60), [(49, 20), (9, 20)])])
def test_lines_follow_a_photograph_that_its_tag_turns(size, line):
    (exif := Image.Exif())[0x0112] = 6
    result = imported(cvat(size=size, stem=STEM), saved(photograph(), "JPEG", exif=exif))
    assert lines_of(result.targets["a.png"][0].tracing) == [line]


def test_two_lines_that_meet_are_one_strand_whichever_way_they_were_drawn():
    graph = joined([(30, 10), (50, 10)], [(70, 10), (52, 10)], [(30, 10), (10, 10)])
    assert lines_of(graph) == [[(10, 10), (30, 10), (51, 10), (70, 10)]]


TRUNK = [(50, 90), (50, 10)]
LEFT, RIGHT = [(50, 60), (20, 40)], [(50, 40), (80, 5)]


@pytest.mark.parametrize(
    ("lines", "roots"),
    [
        ([LEFT, TRUNK, RIGHT], [(50, 90)]),
        ([LEFT[::-1], TRUNK, RIGHT], [(50, 90)]),
        ([[(50, 60), (70, 9)], LEFT, [(50, 90), (50, 60)]], [(50, 90)]),
        ([TRUNK, [(50, 90), (90, 60)]], [(50, 90)]),
        ([TRUNK, [(90, 10), (90, 90)]], [(50, 90), (90, 10)]),
        ([LEFT[::-1], TRUNK, RIGHT[::-1]], []),
        ([TRUNK, [(90, 60), (50, 10)]], []),
        ([TRUNK, [(5, 60), (50, 60)], [(20, 60), (9, 9)], [(30, 60), (30, 9)]], []),
    ],
)
def test_lines_are_rooted_where_most_were_drawn_from(lines, roots):
    assert roots_of(joined(*lines)) == roots


@pytest.mark.parametrize(("structure", "orders"), [("tree", [0, 0, 1]), ("network", [None] * 2)])
def test_two_lines_from_one_base_are_two_strands_only_in_a_tree(structure, orders):
    network = measured_tracing(joined(TRUNK, LEFT, [(50, 90), (90, 60)]), structure)
    assert [strand.order for strand in network.strands] == orders
    assert [(root.x, root.y) for root in network.roots] == [(50, 90)] * (structure == "tree")


def test_three_ends_make_a_fork():
    graph = joined([(30, 30), (30, 5)], [(31, 31), (60, 60)], [(5, 60), (29, 29)])
    assert (forks_of(graph), len(lines_of(graph))) == ([(30, 30)], 3)


@pytest.mark.parametrize(("x", "forks"), [(18, 1), (20, 1), (22.5, 1), (24, 0), (15, 0)])
def test_an_end_joins_the_middle_of_a_line_within_three_pixels(x, forks):
    graph = joined(STEM, [(x, 30), (70, 30)])
    assert forks_of(graph) == [(20, 30)] * forks
    assert length_of(graph) == 40 + (50 if forks else 70 - x)


def test_lines_that_cross_are_not_joined_even_at_a_point_of_both():
    graph = joined([(20, 10), (20, 30), (20, 50)], [(5, 30), (20, 30), (70, 30)])
    assert (forks_of(graph), len(graph.points)) == ([], 6)


def test_a_line_may_close_on_its_own_start_or_middle():
    ring = joined([(10, 10), (40, 10), (40, 40), (10, 11)])
    assert len(ring.points) == len(ring.links) == 3
    assert forks_of(joined([(0, 10), (40, 10), (40, 40), (20, 11)])) == [(20, 10)]


def test_short_lines_and_freehand_ones_keep_their_length():
    steps = joined(*([(n, 9), (n + 1, 9)] for n in range(20)))
    assert (len(lines_of(steps)), length_of(steps), forks_of(steps)) == (1, 20, [])
    freehand = joined(STEM, [(21 + n / 5, 30) for n in range(101)])
    assert (forks_of(freehand), length_of(freehand)) == ([(20, 30)], 61)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ([(5, 5), (5, 5)], "with no length"),
        (STEM, "that repeats another"),
        (STEM[::-1], "that repeats another"),
    ],
)
def test_a_line_that_adds_nothing_is_left_out_with_a_note(line, reason):
    result = imported(labelme(stem=STEM, other=line))
    assert lines_of(result.targets["a.png"][0].tracing) == [STEM]
    assert result.notes == [f"A line {reason} is left out."]


@pytest.mark.parametrize(
    ("axes", "first", "second", "depth"),
    [(3, "2,", "9,", [2, 9]), (3, "4,", "4,", [4, 4]), (4, "1,2,", "1,9,", [2, 9])],
)
def test_naparis_last_axes_are_the_row_and_the_column(axes, first, second, depth):
    header = HEADER + "".join(f",axis-{n}" for n in range(2, axes))
    graph = graph_in(f"{header}\n0,path,0,{first}10,20\n0,path,1,{second}50,30\n", "napari")
    assert graph.points.tolist() == [[20, 10, depth[0]], [30, 50, depth[1]]]


def test_naparis_rows_may_be_sorted_and_its_other_shapes_are_noted():
    rows = "1;polygon;0;5;5\n0;path;1;50;20\n\n0;path;0;10;20\n"
    result = imported({"a.csv": f"{HEADER.replace(',', ';')}\n{rows}".encode()})
    assert lines_of(result.targets["a.png"][0].tracing) == [STEM]
    assert result.notes == ["Each polygon is left out, because only lines are read."]


def test_a_layer_with_naparis_own_name_belongs_to_the_one_picture_beside_it():
    layer = {"Shapes.csv": napari(stem=STEM)["a.csv"]}
    assert lines_of(imported(layer).targets["a.png"][0].tracing) == [STEM]
    assert imported(layer | {"b.png": PHOTO}).targets == {}


def test_lines_in_slices_of_an_unknown_distance_have_a_note():
    table = f"{HEADER},axis-2\n0,path,0,2,10,20\n0,path,1,9,50,30\n"
    assert "distance between slices" in imported({"a.csv": table.encode()}).notes[0]


def test_naparis_table_may_have_decimal_commas():
    rows = "0;path;0;10,125;20,5\n0;path;1;50;20"
    graph = graph_in(f"{HEADER.replace(',', ';')}\n{rows}", "napari")
    assert graph.points[:, :2].tolist() == [[20.5, 10.125], [20, 50]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("index,axis-0,axis-1\n0,1,2", "not napari's table of shapes"),
        (f"{HEADER}\n0,paht,0,1,2", "shape-type on line 2"),
        (f'{HEADER}\n0,path,0,"1,200",5', "decimals with a point"),
        (f'{HEADER}\n0,path,0,"1,2",5.5', "decimals with a point"),
        (f"{HEADER}\n0,path,0,1", "axis-1 on line 2"),
        (f"{HEADER}\n0,path,0,1,5,2,5", "Line 2 has more cells"),
        (f"{HEADER}\n0,path,0,1,2\n0,path,0,3,4", "Line 3 repeats vertex 0"),
        (f"{HEADER},axis-2,axis-3\n0,path,0,0,0,1,2\n0,path,1,1,1,3,4", "only one can be z"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(text, reason):
    with pytest.raises(InputError, match=reason):
        graph_in(text, "napari")


@pytest.mark.full
def test_a_mesh_of_twenty_thousand_lines_is_joined():
    corners = [(10 * x, 10 * y) for x in range(100) for y in range(100)]
    graph = joined(*([(x, y), end] for x, y in corners for end in ((x + 9, y), (x, y + 9))))
    assert len(forks_of(graph)) == 100 * 100 - 1
