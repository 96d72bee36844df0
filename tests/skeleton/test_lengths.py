import json

import numpy as np
import pytest
from skimage import draw

from benchmarks import networks as figures
from midrib.formats.gt.parts.polyline import sample_indices
from midrib.skeleton.network.length_and_width import distances_along
from midrib.skeleton.network.measure_network import measure_network
from tests.support.geometry import size_vectors
from tests.support.geometry.networks import measured, suggested


@pytest.mark.parametrize("kind", ["zigzags", "sine waves"])
@pytest.mark.parametrize("width", [2, 3, 5])
def test_a_winding_stroke_keeps_its_length_and_its_width(kind, width):
    for line in list(figures.waves(kind, width))[1::5]:
        length_error, width_error = figures.our_errors(line, width)
        assert abs(length_error) < 0.07
        assert abs(width_error) < 0.6


@pytest.mark.parametrize(("step", "amplitude", "width"), [(10, 5, 3), (15, 15, 5), (10, 10, 1.5)])
@pytest.mark.parametrize("degrees", [0, 17, 70])
def test_a_zigzag_with_sharp_corners_keeps_its_length(step, amplitude, width, degrees):
    turns = np.arange(17)
    corners = (step * turns + 1j * amplitude * (-1.0) ** turns) * np.exp(1j * np.radians(degrees))
    line = corners.view(float).reshape(-1, 2)
    assert abs(figures.our_errors(line - line.min(axis=0) + 20, width)[0]) < 0.07


def test_a_straight_line_of_single_pixels_is_not_taken_for_a_winding_one():
    for rise in range(0, 201, 8):
        shape = np.zeros((220, 220), bool)
        shape[draw.line(10, 10, 10 + rise, 210)] = True
        (branch,) = measured(shape, "network").branches
        assert branch.length == pytest.approx(np.hypot(rise, 200), rel=0.01)


def test_the_points_that_are_exported_keep_a_zigzags_length():
    corners = np.array([(20 + 9 * n, 30 + 4 * (-1) ** n) for n in range(20)], float)
    (branch,) = measured(figures.stroke(corners, 3), "network").branches
    kept = branch.line[sample_indices(branch.line)]
    assert distances_along(kept)[-1] == pytest.approx(branch.length, rel=0.005)


@pytest.mark.parametrize("aspect", [2, 0.5, 3])
@pytest.mark.parametrize("degrees", [0, 20, 45, 70, 90])
def test_a_stroke_has_its_real_size_when_its_pixels_are_oblong(aspect, degrees):
    """It is drawn in real space, 600 long and 24 wide, and sampled by the oblong pixels."""
    rows, columns = np.mgrid[: int(660 / aspect), :660]
    turned = (columns - 30.3 + 1j * (rows * aspect - 30.2)) * np.exp(-1j * np.radians(degrees))
    shape = abs(turned - np.clip(turned.real, 0, 600)) <= 12
    axis, choice, _ = suggested(shape, "network")
    (branch,) = measure_network(axis, shape, choice, "network", aspect).branches
    assert branch.length == pytest.approx(624, rel=0.015)
    assert branch.mean_width == pytest.approx(24, abs=0.5)
    assert branch.tortuosity == pytest.approx(1, abs=0.015)


def test_the_radius_of_a_junction_is_its_real_distance_from_the_background():
    rows, columns = np.mgrid[:100, :200]
    shape = np.hypot(columns - 100, 2 * (rows - 50)) <= 30
    shape[48:53, 10:190] = shape[5:95, 98:103] = True
    axis, choice, _ = suggested(shape, "network")
    nodes = measure_network(axis, shape, choice._replace(crossings=()), "network", 2).nodes
    assert max(node.radius for node in nodes) > 22  # in the picture, the round part is 15 high
    for x, y, radius in nodes:
        gaps = np.hypot(columns - x, 2 * (rows - y))[~shape]
        assert radius == pytest.approx(gaps.min())


def test_the_editors_vectors_have_the_sizes_of_today():
    stored = json.loads(size_vectors.PATH.read_text())
    assert [each["sizes"] for each in size_vectors.size_vectors()] == [v["sizes"] for v in stored]
