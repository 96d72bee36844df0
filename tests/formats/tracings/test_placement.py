"""The unit of a tracing that does not state a pixel's size."""

import numpy as np
import pytest
import tifffile

from midrib.formats.gt.scale import Scale
from tests.support.reading import read
from tests.support.shapes import photograph, saved, written
from tests.support.tracing_files import diameters, lines_of, root, rsml, swc

PHOTO = saved(photograph())  # 80 x 60
ROWS = [(0, 20, 10, 2, -1), (0, 60, 50, 2, 1)]
LINE = [(20, 10), (60, 50)]
HALF = Scale(0.5, "um")
IN_MICRONS = "# All positions and radii in microns\n"


def stack(pixel_size, spacing=1):
    pixels = np.random.default_rng(0).integers(0, 255, (3, 60, 80), np.uint8)
    metadata = {"axes": "ZYX", "unit": "um", "spacing": spacing}
    resolution = (1 / pixel_size, 1 / pixel_size)
    return written(tifffile.imwrite, pixels, imagej=True, resolution=resolution, metadata=metadata)


def imported(text, picture=PHOTO, **options):
    return read(
        {"a.tif": picture, "a.rsml" if text[0] == "<" else "a.swc": text.encode()}, **options
    )


def graph_of(result):
    assert result.refusals == {}
    return result.targets["a.tif"][0].tracing


@pytest.mark.parametrize(
    "source", [{"scale": HALF}, {"picture": stack(0.5)}], ids=["set", "stated"]
)
def test_the_import_asks_if_both_units_fit(source):
    text = swc(*ROWS, scale=0.5)
    asked = imported(text, **source)
    assert "--tracing-unit" in asked.refusals["a.tif"]
    lines = [lines_of(graph_of(imported(text, **source, **offer))) for offer in asked.offers]
    assert lines == [[LINE], [[(10, 5), (30, 25)]]]


@pytest.mark.parametrize(
    ("unit", "scale", "said"),
    [
        (1, HALF, "in pixels"),
        (4, Scale(4, "um"), "in micrometres"),
        (4, Scale(0.004, "mm"), "in micrometres"),
        (1, Scale(0.05, "mm"), "in pixels"),
        (0.05, Scale(50, "nm"), "in micrometres"),
    ],
)
def test_the_one_unit_that_fits_is_taken_with_a_note(unit, scale, said):
    result = imported(swc(*ROWS, scale=unit), scale=scale)
    assert (lines_of(graph_of(result)), set(graph_of(result).radii.round(6))) == ([LINE], {2})
    assert said in result.notes[0]


@pytest.mark.parametrize("scale", [None, Scale(3, "cubits")])
def test_a_file_whose_unit_cannot_be_known_is_read_in_pixels_with_a_note(scale):
    result = imported(swc(*ROWS), scale=scale)
    assert lines_of(graph_of(result)) == [LINE]
    assert "If it is in micrometres" in result.notes[0]


@pytest.mark.parametrize(
    ("header", "options"),
    [("", {"scale": Scale(1, "um")}), ("", {"tracing_unit": "px"}), ("# pixel_size 1 px\n", {})],
)
def test_nothing_is_said_if_there_is_only_one_reading(header, options):
    result = imported(header + swc(*ROWS), **options)
    assert (lines_of(graph_of(result)), result.notes) == ([LINE], [])


@pytest.mark.parametrize(
    ("header", "options"),
    [
        (IN_MICRONS, {}),
        ("# Units: µm\n", {}),
        ("# UNITS um\n", {}),
        ("# id type x(µm) y(µm) z(µm) r parent\n", {}),
        ('# Meta: {"id": "7", "units": "1 micrometer"}\n', {}),
        ("", {"tracing_unit": "um"}),
    ],
)
def test_micrometres_need_a_pixel_size(header, options):
    text = header + swc(*ROWS, scale=0.5)
    assert "size of a pixel is not known" in imported(text, **options).refusals["a.tif"]
    assert lines_of(graph_of(imported(text, scale=HALF, **options))) == [LINE]


def test_a_header_places_a_tracing_before_a_calibration_and_that_before_a_persons_size():
    text, given = swc(*ROWS, scale=0.5), Scale(0.7, "um")
    by_header = imported("# pixel_size 0.5 um\n" + text, stack(0.6), scale=given, tracing_unit="px")
    by_picture = imported(IN_MICRONS + text, stack(0.5), scale=given)
    assert lines_of(graph_of(by_header)) == lines_of(graph_of(by_picture)) == [LINE]


@pytest.mark.parametrize(("unit", "depth"), [("px", 2 * 3 / 0.5), ("um", 2 / 0.5)])
def test_z_counts_slices_where_x_counts_pixels(unit, depth):
    text = swc((0, 20, 10, 1, -1), (0, 30, 20, 1, 1, 2))
    assert graph_of(imported(text, stack(0.5, 3), tracing_unit=unit)).points[1, 2] == depth


@pytest.mark.parametrize(
    ("picture", "header", "depths", "is_noted"),
    [
        (PHOTO, "", (0, 2), True),
        (PHOTO, "", (2, 2), False),
        (PHOTO, "# Units: px\n# pixel_size 0.5 0.5 2 um\n", (0, 2), False),
        (stack(0.5, 3), "", (0, 2), False),
    ],
    ids=["unknown", "flat", "in the header", "in the stack"],
)
def test_slices_of_an_unknown_distance_have_a_note(picture, header, depths, is_noted):
    text = header + swc(*((*row, z) for row, z in zip(ROWS, depths, strict=True)))
    notes = imported(text, picture, scale=HALF, tracing_unit="px").notes
    assert ("distance between slices" in " ".join(notes)) == is_noted


def test_a_calibration_places_a_file_that_snt_saved_with_no_picture_open():
    text = IN_MICRONS + "# Voxel separation (x,y,z): 1.0, 1.0, 1.0\n" + swc(*ROWS, scale=0.5)
    result = imported(text, stack(0.5))
    assert lines_of(graph_of(result)) == [LINE]
    assert "placed at 0.5 µm a pixel" in " ".join(result.notes)
    # A person's size only measures it, since it fits its picture as it is.
    assert lines_of(graph_of(imported(text, scale=HALF))) == [[(10, 5), (30, 25)]]


IN_CENTIMETRES = "<unit>cm</unit><resolution>1</resolution>"


def test_rsml_whose_points_are_in_its_unit_is_placed_by_the_pixel_size():
    lateral = root([(0.4, 0.3), (0.7, 0.3)])
    stem, other = root([(0.2, 0.1), (0.6, 0.5)], diameters(0.04), lateral), root([(0, 0), (0, 0.5)])
    text = rsml(stem + other, metadata=IN_CENTIMETRES)
    graph = graph_of(imported(text, scale=Scale(0.1, "mm")))
    assert lines_of(graph) == [
        [LINE[0], (40, 30), LINE[1]],
        [(40, 30), (70, 30)],
        [(0, 0), (0, 50)],
    ]
    assert (len(graph.roots), graph.radii[0]) == (2, pytest.approx(2))
    assert "Set the true pixel size" in imported(text).notes[0]


@pytest.mark.parametrize("scale", [None, Scale(0.1, "mm"), Scale(2, "cm")])
def test_rsml_in_pixels_stays_so_at_a_resolution_of_one(scale):
    result = imported(rsml(root(LINE), metadata=IN_CENTIMETRES), scale=scale)
    assert (lines_of(graph_of(result)), result.notes) == ([LINE], [])


@pytest.mark.parametrize(("line", "notes"), [([(0.2, 0.1), (0.6, 0.5)], 1), (LINE, 0)])
def test_rsml_with_a_true_resolution_may_be_in_its_unit_or_in_pixels(line, notes):
    text = rsml(root(line), metadata="<unit>cm</unit><resolution>100</resolution>")
    result = imported(text)
    assert (lines_of(graph_of(result)), len(result.notes)) == ([LINE], notes)


def test_a_small_root_in_a_corner_stays_in_pixels():
    text = rsml(root([(1, 1), (3, 5)]), metadata="<unit>cm</unit><resolution>100</resolution>")
    assert lines_of(graph_of(imported(text))) == [[(1, 1), (3, 5)]]
