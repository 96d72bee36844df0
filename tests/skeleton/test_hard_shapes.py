"""Shapes that break other skeleton tools."""

import doctest

import numpy as np
import pytest
from PIL import Image

import midrib
from midrib.skeleton import automatic
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.methods import METHODS, all_ladders
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry import rules
from tests.support.shapes import blobs, disc, drawn, key, star, strokes

each_method = pytest.mark.parametrize("method", METHODS)

TWO_LOOPS = drawn("""
    .###.###.
    #...#...#
    #...#...#
    .###.###.
""")


def checked(shape, method="autoske"):
    skeleton = midrib.skeletonize(shape, method=method)
    assert rules.broken_rules(shape, skeleton.mask) == []
    return skeleton


def test_the_docstrings_example_holds():
    assert doctest.testmod(automatic) == (0, 4)


@each_method
@pytest.mark.parametrize("margins", [0, 7, ((3, 0), (40, 1))])
def test_the_skeleton_is_the_same_wherever_the_shape_sits(method, margins):
    shape = blobs(1)
    moved = midrib.skeletonize(np.pad(shape, margins), method=method)
    assert np.array_equal(moved.mask, np.pad(checked(shape, method).mask, margins))


@each_method
def test_every_tiny_component_keeps_a_skeleton(method):
    shape = drawn("""
        ##..#..#####
        ##..........
    """)
    mask = checked(shape, method).mask
    assert mask[:, :2].any()
    assert np.array_equal(mask[:, 2:], shape[:, 2:])


@each_method
@pytest.mark.parametrize("turn", [np.asarray, np.fliplr, np.transpose])
def test_a_diagonal_two_pixels_thick_keeps_its_whole_length(method, turn):
    shape = np.zeros((28, 29), bool)
    for row in range(28):
        shape[row, row : row + 2] = True
    skeleton = checked(turn(shape), method)
    assert len(skeleton.branches) == 1
    assert np.ptp(skeleton.endpoints, axis=0).min() >= 26


@each_method
def test_the_pictures_edge_is_boundary(method):
    skeleton = checked(np.ones((31, 61), bool), method)
    assert skeleton.endpoints == [(0, 0), (0, 30), (60, 0), (60, 30)]
    assert skeleton.junctions == [(15, 15), (45, 15)]
    cut = star()[:, 70:]
    assert np.array_equal(
        np.pad(checked(cut, method).mask, 5), checked(np.pad(cut, 5), method).mask
    )


@pytest.mark.parametrize(
    "shape",
    [
        disc(20, hole=9),
        np.hstack([key(), key()[:, ::-1]]),
        TWO_LOOPS,
        np.kron(TWO_LOOPS, np.ones((5, 5))) > 0,
    ],
    ids=["ring", "joined rings", "thin loops", "thick loops"],
)
def test_loops_survive_every_rung(shape):
    analysis = analyse(shape)
    for ladder in all_ladders(analysis).values():
        for rung in range(len(ladder.rungs)):
            assert rules.broken_rules(shape, Skeleton(analysis.axis, ladder.tips(rung)).mask) == []


def test_a_ring_is_one_closed_branch():
    (branch,) = checked(disc(20, hole=9)).branches
    assert np.array_equal(branch.points[0], branch.points[-1])


@pytest.mark.parametrize("radius", [2, 5, 30, 100])
def test_a_disc_gets_a_diameter(radius):
    first, second = checked(disc(radius)).endpoints
    assert np.hypot(*np.subtract(first, second)) >= 2 * radius - 2


@pytest.mark.parametrize(
    "text",
    [
        """
        #...#....
        .#.#.....
        ..#..#...
        ...##....
        ..#..#...
        .#....#..
        """,
        """
        ........#.....
        ....#...#.....
        ####.###.#####
        """,
        """
        ...###...
        ###...###
        ...###...
        """,
        """
        #....#
        .#..#.
        ..##..
        ..##..
        .#..#.
        #....#
        """,
    ],
    ids=["adjacent junctions", "spurs", "two segments between two nodes", "a block"],
)
def test_raster_to_graph_to_raster_is_exact(text):
    shape = drawn(text)
    axis = analyse(shape).axis
    skeleton = Skeleton(axis, range(axis.tip_count))
    from_branches = np.zeros_like(shape)
    for branch in skeleton.branches:
        assert (np.abs(np.diff(branch.points, axis=0)).max(axis=1) == 1).all()
        from_branches[branch.points[:, 1], branch.points[:, 0]] = True
    assert np.array_equal(skeleton.mask, shape)
    assert np.array_equal(from_branches, shape)


@pytest.mark.parametrize("width", [9, 15])
def test_a_limb_that_ends_round_or_blunt_has_no_hook(width):
    shape = strokes((20, 100, 380, 100), size=(205, 401), width=width)
    shape[:, 370:] = False
    shape[:, 100:305] |= disc(100)
    assert [abs(y - 100) <= 1 for _, y in checked(shape).endpoints] == [True, True]


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        read_only,
        lambda shape: np.repeat(shape, 2, axis=1)[:, ::2],
        lambda shape: shape[::-1].copy()[::-1],
        lambda shape: shape * np.uint16(256),
        lambda shape: shape * -0.25,
        lambda shape: np.asarray(Image.fromarray(shape)),
        np.ndarray.tolist,
    ],
)
def test_any_form_of_array_gives_the_same_skeleton(form):
    assert np.array_equal(midrib.skeletonize(form(star())).mask, checked(star()).mask)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (np.ones((5, 5, 3)), r"2-D array, got one of shape \(5, 5, 3\)"),
        (np.zeros((5, 5)), "empty"),
        (np.zeros((0, 5)), "empty"),
        (np.full((2, 2), "x"), "booleans or numbers"),
        (np.broadcast_to(True, (8001, 8000)), "64 megapixels"),
        (np.random.default_rng(0).random((1000, 1000)) < 0.5, "50,000 segments"),
        (np.indices((700, 700)).sum(axis=0) % 2, "50,000 segments"),
    ],
)
def test_what_is_no_shape_is_refused_with_the_reason(shape, words):
    with pytest.raises(midrib.InputError, match=words):
        midrib.skeletonize(shape)


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="autoske, dce, bpr"):
        midrib.skeletonize(star(), method="thinning")
