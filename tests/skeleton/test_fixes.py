import numpy as np
import pytest
from scipy import ndimage

from midrib.skeleton.choice import Choice
from midrib.skeleton.shapes import fixes
from midrib.skeleton.target_axis import prepare_target
from midrib.skeleton.voting.axis_mapping import AxisMapping
from tests.support.fixing import KNIFE, PERSON
from tests.support.shapes import drawn


def count_parts(shape):
    return ndimage.label(shape, np.ones((3, 3)))[1]


@pytest.mark.parametrize("angle", np.linspace(0, np.pi, 25))
def test_the_thinnest_cut_parts_a_shape_at_any_angle(angle):
    along = 30 * np.array([np.cos(angle), np.sin(angle)])
    middle = np.array([10.3, 9.6])
    assert (
        count_parts(fixes.cut(np.ones((21, 21), bool), [middle - along, middle + along], 0.75)) == 2
    )


def test_a_cut_leaves_no_crumb_and_keeps_a_speck_elsewhere():
    shape = drawn("""
        ########.....
        ########....#
        ########.....
    """)
    left = drawn("""
        #####........
        #####.......#
        #####........
    """)
    assert np.array_equal(fixes.cut(shape, [(5.5, -1), (5.5, 3)], 0.75), left)


def test_a_bridge_that_is_too_wide_adds_no_bump():
    shape = drawn("""
        ...........
        ...........
        ####...####
        ####...####
        ...........
        ...........
    """)
    joined = shape | shape.any(axis=1, keepdims=True)
    assert np.array_equal(fixes.bridged(shape, [(2, 2), (8, 3)], 3), joined)


def test_a_click_fills_or_drops_only_what_is_nearest_and_within_reach():
    shape = drawn("""
        #######..#
        #.###.#...
        #######..#
    """)
    assert np.argwhere(fixes.with_hole_filled(shape, [(2, 1)], 4) ^ shape).tolist() == [[1, 1]]
    assert np.array_equal(fixes.with_hole_filled(shape, [(8, 1)], 2), shape)
    assert np.argwhere(fixes.without_part(shape, [(8, 0)], 3) ^ shape).tolist() == [[0, 9]]


def test_a_vote_gains_the_leg_that_a_cut_has_parted_unless_its_author_pruned_that_foot():
    head, left_foot, right_foot, hand = (41, 6), (24, 83), (47, 83), (6, 20)
    parted = fixes.cut(PERSON, KNIFE["points"], 1)
    old, new = (prepare_target(shape, "shape").suggestion.axis for shape in (PERSON, parted))

    def choice(axis, *points):
        return Choice(tuple(t for t in range(axis.tip_count) if axis.tip_point(t) in points))

    vote, suggestion = choice(old, head, left_foot), choice(new, head, left_foot, right_foot, hand)
    for old_suggestion, expected in [
        (vote, choice(new, head, left_foot, right_foot)),
        (choice(old, head, left_foot, right_foot), choice(new, head, left_foot)),
    ]:
        moved = AxisMapping(old, new).transfer_vote(vote, old_suggestion, suggestion)
        assert moved == (expected, True)


def test_a_bridge_along_a_path_has_the_widths_that_were_read_and_the_rest_is_drawn():
    path, radii = [(0, 1), (5, 1), (5, 4), (11, 4)], [1, 1, 1, None]
    empty = np.zeros((7, 12), bool)
    bridge = fixes.bridged_along(empty, path, 0.75, radii)
    assert np.array_equal(
        bridge,
        drawn("""
            ######......
            #######.....
            #######.....
            ....###.....
            ....########
            .....#......
            ............
        """),
    )
    is_drawn = bridge & fixes.drawn_part(empty, path, 0.75, radii)
    assert np.argwhere(is_drawn).tolist() == [[4, x] for x in range(7, 12)]
