import cv2
import numpy as np
import pytest
from scipy import ndimage

from benchmarks.ridges import drawn_strand, read_width
from midrib.demo.photographs import drawn_photograph
from midrib.evaluation.detection.centre_lines import score_masks
from midrib.ridges import tiles
from midrib.ridges.ridge_map import find_ridges

PICTURE, STRANDS = drawn_photograph(5, (260, 200))
ROWS, COLUMNS = np.indices(STRANDS.shape)


def colour(grey):
    return np.dstack([np.clip(grey, 0, 255).astype(np.uint8)] * 3)


def noise(spread, shape=STRANDS.shape, blur=0):
    values = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=shape), blur)
    return spread * values / values.std()


def f1(ridges, truth=STRANDS):
    return score_masks(ridges.proposed(), truth).f1


def test_it_finds_out_whether_strands_are_dark_or_light():
    for picture, polarity in ((PICTURE, "dark"), (255 - PICTURE, "light")):
        ridges = find_ridges(picture)
        assert (ridges.polarity, f1(ridges) > 0.95) == (polarity, True)
    assert f1(find_ridges(PICTURE, "light")) < 0.3


@pytest.mark.parametrize("channel", [0, 2])
def test_it_finds_the_one_colour_that_shows_the_strands(channel):
    picture = colour(128 + noise(60))
    picture[..., channel] = (100 + 15 * STRANDS + noise(2)).astype(np.uint8)
    assert f1(find_ridges(picture)) > 0.9


def test_a_round_edge_a_black_border_and_uneven_light_are_no_strands():
    inside = np.hypot(ROWS - 100, COLUMNS - 130) < 95
    picture = PICTURE * (inside * (0.4 + 0.6 * COLUMNS / 260))[..., None]
    score = score_masks(find_ridges(picture.astype(np.uint8)).proposed(), STRANDS & inside)
    assert (score.precision > 0.97, score.recall > 0.9) == (True, True)


@pytest.mark.parametrize(
    "grey",
    [
        np.zeros((1, 1)),
        noise(50, (2, 700)),
        noise(50, (9, 7)),
        np.full((50, 50), 255),
        COLUMNS,
        200.0 * (COLUMNS > ROWS),
        128 + noise(40),
        128 + noise(40, blur=2),
    ],
    ids=["pixel", "strip", "tiny", "flat", "slope", "edge", "noise", "texture"],
)
def test_a_picture_with_no_strands_gives_nothing(grey):
    ridges = find_ridges(colour(grey))
    assert (ridges.proposed().any(), ridges.strength.shape) == (False, grey.shape)


@pytest.mark.parametrize("width", [2, 3, 5, 12, 30])
def test_a_width_is_read_from_the_picture(width):
    assert read_width(width) == pytest.approx(width, abs=0.4, rel=0.04)


@pytest.mark.parametrize("width", [2, 20])
def test_the_strength_peaks_on_the_centre(width):
    picture, distance = drawn_strand(width)
    peaks = find_ridges(picture).strength[30:140].argmax(axis=1)
    assert distance[np.arange(30, 140), peaks].mean() < 0.5 + width / 20


def test_the_strength_shows_a_faint_strand_on_a_slope_above_a_sharp_edge():
    grey = 30 + ROWS.clip(0, 100) + 3 * (abs(ROWS - 50) < 2) + 50 * (ROWS > 150) + noise(1)
    strength = np.median(find_ridges(colour(grey), "light").strength, axis=1)
    assert strength[50] > 64 > strength[140:160].max()


def test_a_thick_trunk_beside_thin_strands_is_found_at_a_higher_sensitivity():
    trunk = abs(ROWS - 165) < 14
    found = find_ridges(np.where(trunk[..., None], PICTURE // 2, PICTURE)).proposed(65)
    assert (found[trunk].mean() > 0.8, found[STRANDS].mean() > 0.8) == (True, True)


def test_two_close_strands_stay_apart():
    pair = np.isin(ROWS, [97, 98, 103, 104])
    found = find_ridges(colour(60 + 80 * pair + noise(3))).proposed()
    assert (ndimage.label(found)[1], f1(find_ridges(colour(255 * pair)), pair)) == (2, 1)


def test_a_higher_sensitivity_adds_the_fainter_strand():
    ridges = find_ridges(colour(60 + 120 * (ROWS // 3 == 20) + 25 * (ROWS // 3 == 50) + noise(3)))
    clear, faint = np.median(ridges.proposal[[61, 151]], axis=1)
    assert 0 < clear < faint
    assert ridges.proposed(int(faint))[151].mean() > 0.5 > ridges.proposed(int(clear))[151].mean()


def test_a_tapering_tree_is_one_piece():
    assert cv2.connectedComponents(find_ridges(PICTURE).proposed().view(np.uint8))[0] == 2


def test_tiles_leave_no_seams(monkeypatch):
    whole = find_ridges(PICTURE)
    monkeypatch.setattr(tiles, "_SIDE", 96)
    tiled = find_ridges(PICTURE)
    assert np.abs(tiled.strength.astype(int) - whole.strength).max() < 16
    assert (tiled.proposed() != whole.proposed()).sum() < 0.02 * whole.proposed().sum()
