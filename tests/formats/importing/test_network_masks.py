"""No part of a network's mask is lost silently. Where two readings are plausible, it asks."""

import cv2
import numpy as np
import pytest
from scipy import ndimage
from skimage.morphology import skeletonize

from midrib.formats.files.pictures import open_picture
from midrib.formats.importing.pixels.mask_rules import MaskRules
from midrib.formats.importing.pixels.masks import regions_in
from tests.support import network_masks as masks
from tests.support.network_masks import BLACK, BLUE, GREEN, RED, WHITE, eight_bit, floats, soft
from tests.support.reading import read
from tests.support.shapes import disc, photograph, png, saved, strokes

ARTERY, VEIN = masks.vessels()
BOTH = ARTERY | VEIN
FAINT_VEIN = np.maximum(ARTERY, 0.35 * VEIN)
FORK, DISTANCES = masks.tapering_fork()
SAVINGS = {
    "png": eight_bit,
    "jpeg": lambda shares: eight_bit(shares, "JPEG", quality=80),
    "soft": lambda shares: eight_bit(soft(shares)),
}


def reading(data, **options):
    options = {"masks": "binary", "is_masks_implied": "masks" not in options} | options
    return read({"a.png": data}, "shape", structure="network", **options)


def shape_of(data, **options):
    (shape,) = reading(data, **options).shapes()
    # A stored item is read again as if someone had chosen its `masks`.
    assert reading(data, **{"masks": "binary"} | options).shapes() == [shape]
    return np.array(shape)


def assert_shows(shape, truth):
    assert ndimage.binary_dilation(shape)[skeletonize(truth)].mean() > 0.99
    assert not (shape & ~ndimage.binary_dilation(truth, iterations=3)).any()
    assert shape.sum() == pytest.approx(truth.sum(), rel=0.2)


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    "colours",
    [
        (RED, BLUE, GREEN),
        (RED, GREEN, (1, 1, 0)),
        (WHITE, BLUE, BLUE),
        ((1, 0.9, 0), (0, 0, 0.5), GREEN, WHITE),
        (RED, BLUE, WHITE, (0.5, 0.5, 0.5)),
        (GREEN, GREEN, GREEN),
    ],
)
def test_strokes_of_every_colour_are_kept(colours, saving):
    assert_shows(shape_of(SAVINGS[saving](masks.painted(*colours))), BOTH)


@pytest.mark.parametrize("mode", ["auto", "labels"])
def test_thin_colours_that_cannot_be_told_apart_are_asked_about(mode):
    data = SAVINGS["soft"](masks.painted(RED, BLUE, RED, width=2))
    asked = read({"a.png": data}, "shape", masks=mode)
    assert (asked.targets, asked.offers) == ({}, [{"masks": "binary"}])
    (shape,) = read({"a.png": data}, "shape", masks="binary").shapes()
    assert np.array(shape)[skeletonize(masks.vessels(2)[1])].all()


def classes(*order):
    artery, vein = soft(ARTERY & ~VEIN), soft(VEIN & ~ARTERY)
    shares = {"artery": artery, "vein": vein, "overlap": soft(ARTERY & VEIN), "any": soft(BOTH)}
    shares["none"] = 1 - soft(BOTH)
    shares["veins"] = vein + shares["overlap"]
    return np.dstack([shares[name] for name in order]).clip(0, 1)


@pytest.mark.parametrize(
    "order",
    [
        ("any", "none"),
        ("none", "any"),
        ("none", "artery", "veins"),
        ("artery", "veins", "none"),
        ("none", "artery", "vein", "overlap"),
        ("artery", "vein", "overlap", "none"),
    ],
)
def test_the_probabilities_of_several_classes_are_one_network(order):
    shares = classes(*order)
    channels = floats(np.moveaxis(shares, 2, 0), imagej=True, metadata={"axes": "CYX"})
    assert_shows(shape_of(eight_bit(shares)), BOTH)
    assert_shows(shape_of(channels), BOTH)


@pytest.mark.parametrize(
    "data",
    [
        SAVINGS["jpeg"](soft(FAINT_VEIN, 1.2)),
        SAVINGS["soft"](FAINT_VEIN),
        SAVINGS["soft"](1 - FAINT_VEIN),
        SAVINGS["soft"](np.maximum(ARTERY, 0.15 * VEIN)),
        SAVINGS["soft"](masks.painted(GREEN, (0, 0.35, 0), GREEN)),
        floats(soft(FAINT_VEIN)),
        eight_bit(np.dstack([masks.painted(RED, BLUE), soft(FAINT_VEIN)])),
        eight_bit(np.dstack([soft(VEIN), soft(ARTERY)])),
        eight_bit(np.maximum(ARTERY / 255, VEIN & ~ARTERY)),
    ],
    ids=["jpeg", "soft", "on white", "fainter", "green", "floats", "alpha", "hidden", "void"],
)
def test_strokes_that_may_not_belong_are_asked_about(data):
    assert reading(data).offers == [{"masks": "all"}, {"masks": "binary"}]
    assert_shows(shape_of(data, masks="all"), BOTH)
    assert not (
        shape_of(data, masks="binary") & ~ndimage.binary_dilation(ARTERY, iterations=3)
    ).any()
    assert any("--masks all" in note for note in reading(data, masks="binary").notes)


def test_a_label_map_of_greys_that_became_a_jpeg_keeps_its_darker_strokes():
    assert_shows(shape_of(SAVINGS["jpeg"](FAINT_VEIN)), BOTH)


def test_a_short_stroke_of_low_probability_only_gets_a_note():
    data = floats(soft(ARTERY + 0.3 * strokes((30, 150, 50, 150), size=masks.SIZE, width=5)))
    assert_shows(shape_of(data), ARTERY)
    assert any("--masks all" in note for note in reading(data).notes)


def test_a_void_rim_is_no_stroke():
    rim = ndimage.binary_dilation(BOTH, iterations=2) & ~BOTH
    assert np.array_equal(shape_of(eight_bit(BOTH / 255 + rim)), BOTH)


@pytest.mark.parametrize(
    "saving",
    [
        floats,
        lambda values: floats(0.04 * values),
        lambda values: eight_bit(values / values.max()),
        lambda values: eight_bit(1 - values / values.max()),
    ],
    ids=["pixels", "millimetres", "8 bits", "on white"],
)
@pytest.mark.parametrize(
    "values",
    [masks.skeleton_of_radii(), DISTANCES, ndimage.maximum_filter(DISTANCES, 7) * FORK],
    ids=["radii", "distances", "widths"],
)
def test_a_graded_map_keeps_its_thin_branch(values, saving):
    assert np.array_equal(shape_of(saving(values)), values > 0)


def test_squared_distances_and_radii_in_false_colours_keep_their_thin_branch():
    assert np.array_equal(shape_of(floats(DISTANCES**2)), FORK)
    radii = masks.skeleton_of_radii()
    coloured = cv2.applyColorMap(np.uint8(25 * radii), cv2.COLORMAP_VIRIDIS)
    assert np.array_equal(shape_of(eight_bit(coloured / 255)), radii > 0)


@pytest.mark.parametrize("width", [1, 3, 7, 15])
@pytest.mark.parametrize("sigma", [0.5, 1.5, 2.5])
def test_a_soft_edge_is_still_cut_halfway(width, sigma):
    blurred = soft(masks.vessels(width)[0], sigma)
    picture = open_picture(eight_bit(blurred / blurred.max()))
    values = np.asarray(picture)
    shape = regions_in(picture, "shape", MaskRules(masks="binary", is_network=True))
    assert np.array_equal(shape.union(picture.size), values > values.max() / 2)


def test_a_photograph_is_still_refused():
    assert "looks like a photograph" in reading(saved(photograph())).refusals["a.png"]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("tones", [(BLACK, WHITE), (WHITE, BLACK)], ids=["white", "black"])
@pytest.mark.parametrize("width", [3, 7])
def test_a_mesh_that_frames_its_picture_is_told_from_its_cells(width, tones, saving):
    mesh = masks.cropped_mesh(width)
    mesh[:3] = mesh[-3:] = mesh[:, :3] = True
    assert_shows(shape_of(SAVINGS[saving](np.array(tones, float)[1 * mesh])), mesh)


@pytest.mark.parametrize(
    "network",
    [
        masks.cropped_mesh(17),
        masks.cropped_mesh(25),
        np.tile((np.arange(300) + 7) % 30 < 12, (300, 1)),
    ],
    ids=["dense", "thick walls", "stripes"],
)
def test_where_either_tone_could_be_the_network_it_asks(network):
    for data, tone in (png(network), "light"), (png(~network), "dark"):
        assert reading(data).offers == [{"foreground": "light"}, {"foreground": "dark"}]
        assert np.array_equal(shape_of(data, foreground=tone), network)


def test_one_thick_piece_among_specks_is_no_cell():
    shape = disc(60)
    shape[3:12:2, 3] = True
    assert np.array_equal(shape_of(png(shape)), shape)
