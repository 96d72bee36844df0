import numpy as np
import pytest

from midrib.skeleton.shapes.cleaning import clean_shape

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


def test_what_is_small_beside_the_whole_but_not_beside_its_strokes_stays():
    shape = np.zeros((200, 600), bool)
    shape[::20] = shape[1::20] = shape[2::20] = shape[:183, :3] = True
    shape[20:30, 50:53] = shape[20:30, 59:62] = shape[29:32, 50:62] = True  # round a small loop
    shape[190, 100:112] = True  # a piece of a strand
    clean = shape.copy()
    shape[41, 300] = False
    shape[195, 300] = True
    cleaned = clean_shape(shape, "small")
    assert np.array_equal(cleaned.shape, clean)
    assert (cleaned.holes_filled, cleaned.specks_dropped) == (1, 1)
    by_area = clean_shape(shape, "small", by_width=False)
    assert (by_area.holes_filled, by_area.specks_dropped) == (2, 2)


def test_the_same_hole_is_noise_in_a_wide_body():
    shape = np.ones((200, 200), bool)
    shape[20:26, 50:56] = shape[2:4, 100:104] = False
    assert clean_shape(shape, "small").shape.all()
