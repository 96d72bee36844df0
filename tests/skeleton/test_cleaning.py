import numpy as np
import pytest

from midrib.skeleton.cleaning import clean_shape

PARTS = {
    "pinhole": np.s_[10, 10],
    "hole": np.s_[20:30, 20:30],
    "speck": np.s_[55, 55],
    "island": np.s_[52:58, 2:8],
}


@pytest.mark.parametrize(
    ("holes", "set_parts", "filled", "dropped"),
    [
        ("keep", {"speck", "island"}, 0, 0),
        ("small", {"pinhole", "island"}, 1, 1),
        ("fill", {"pinhole", "hole", "island"}, 2, 1),
    ],
)
def test_each_setting_changes_what_it_says(holes, set_parts, filled, dropped):
    shape = np.zeros((60, 60), bool)
    shape[:50, :50] = True
    for place in PARTS.values():
        shape[place] ^= True
    cleaned = clean_shape(shape, holes)
    assert {name for name, place in PARTS.items() if cleaned.shape[place].all()} == set_parts
    assert (cleaned.holes_filled, cleaned.specks_dropped) == (filled, dropped)


def test_a_notch_at_the_pictures_edge_is_no_hole():
    shape = np.ones((40, 40), bool)
    shape[0, 20] = False
    assert np.array_equal(clean_shape(shape, "fill").shape, shape)
