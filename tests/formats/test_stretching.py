"""How a deep picture is shown."""

import io

import numpy as np
import pytest
import tifffile
from imagecodecs import png_encode
from PIL import Image

from midrib.formats.files.pictures import for_browsers, open_photograph
from tests.support.shapes import saved, written

RANDOM = np.random.default_rng(0)
RAMP = np.linspace(0, 1, 200) * np.ones((150, 1))


def shown(data, **options):
    return np.asarray(Image.open(io.BytesIO(for_browsers(data, **options)[0])).convert("L"))


def with_pixels(values, kind, *extremes):
    values = values.astype(kind)
    for at, extreme in enumerate(extremes):
        values[3, 5 + 9 * at] = extreme
    return values


def tiff(values, **options):
    return written(tifffile.imwrite, values, **options)


COLOUR = with_pixels(np.dstack([100 + 900 * RAMP] * 3), "u2", 65535)
FORMS = {
    "16-bit": saved(Image.fromarray(with_pixels(100 + 900 * RAMP, "u2", 65535))),
    "dead pixel": tiff(with_pixels(60000 + 900 * RAMP, ">u2", 0), byteorder=">"),
    "signed": tiff(with_pixels(900 * RAMP - 500, "i2", 32767, -32768)),
    "32-bit": tiff(with_pixels(10**9 + 900 * RAMP, "i4", 2**31 - 1)),
    "float": tiff(with_pixels(5 + RAMP / 100, "f4", np.nan, np.inf, -np.inf, 3e38)),
    "colour PNG": png_encode(COLOUR),
    "colour TIFF": tiff(COLOUR, photometric="rgb"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_few_extreme_pixels_do_not_darken_a_picture(form):
    for picture in shown(FORMS[form]), np.asarray(open_photograph(FORMS[form]).convert("L")):
        assert np.abs(picture[10:] - 255 * RAMP[10:]).max() < 3


@pytest.mark.parametrize("noise", [0, 0.1, 20])
def test_a_structure_of_few_pixels_stands_out_of_a_dark_picture(noise):
    values = RANDOM.poisson(noise, (500, 500)).astype("u2")
    values[100, 100:160] += 200  # a fortieth of a per cent
    values[300:303, 300:303] = values[::97, ::89] = 65535
    picture = shown(tiff(values))
    assert picture[100, 100:160].min() > 200
    assert np.percentile(picture, 99) < 50


def test_a_bright_soma_does_not_hide_faint_dendrites():
    values = RANDOM.poisson(20, (500, 500)).astype("u2")
    values[::50] += 100
    values[210:220, 210:220] = 30000
    picture = shown(tiff(values))
    assert np.median(picture[::50]) > 120 > 40 > np.median(picture)


@pytest.mark.parametrize(
    ("place", "value", "least"),
    [
        (np.s_[:, 7], 65535, 150),
        (np.s_[180:190, 20:120], 65535, 150),
        (np.s_[:, :40], 0, 200),
        (np.s_[180:195, 20:35], RANDOM.integers(20000, 60000, (15, 15)), 50),
    ],
    ids=["stuck column", "scale bar", "padding", "glare"],
)
def test_many_extreme_pixels_do_not_flatten_a_picture(place, value, least):
    values = 3000 + RANDOM.poisson(20, (200, 200)).astype("u2")
    values[50:55] += 400
    values[place] = value
    picture = shown(tiff(values))
    assert np.median(picture[50:55]) - np.median(picture) > least


def test_a_saturated_structure_stands_out_of_its_noise():
    values = RANDOM.poisson(20, (200, 200)).astype("u2")
    values[50:55] = 4095
    picture = shown(tiff(values))
    assert (picture[50:55].min(), np.percentile(picture, 95) < 40) == (255, True)


def test_a_mask_keeps_its_whole_range_and_a_flat_picture_opens():
    labels = np.zeros((200, 200), "u2")
    labels[:50], labels[99, 99] = 300, 600
    assert np.unique(shown(tiff(labels), is_mask=True)).tolist() == [0, 128, 255]
    for flat in np.full((1, 1), 7, "u2"), np.full((4, 4), np.nan, "f4"):
        assert not shown(tiff(flat)).any()
