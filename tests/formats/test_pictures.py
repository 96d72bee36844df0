import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from midrib.errors import InputError
from midrib.formats.files.pictures import for_browsers
from midrib.formats.importing.pixels.masks import read_shape
from tests.support.shapes import png, saved, star

SHAPE = star(size=81)[:, :70]


def tones(background, foreground, dtype=np.uint8):
    return Image.fromarray(np.array([background, foreground], dtype)[SHAPE.astype(int)])


def paletted(colours):
    picture = tones(0, 1)
    picture.putpalette(colours)
    return picture


FORMS = {
    "white on black": saved(tones(0, 255)),
    "black on white": saved(tones(255, 0)),
    "one bit": saved(Image.fromarray(SHAPE)),
    "zero and one": saved(tones(0, 1)),
    "16-bit zero and one": saved(tones(0, 1, np.uint16)),
    "16-bit above 255": saved(tones(300, 65535, np.uint16)),
    "float": saved(tones(0, 0.5, np.float32), "TIFF"),
    "inverted palette": saved(paletted([255, 255, 255, 0, 0, 0])),
    "transparent palette": saved(paletted([9, 9, 9, 9, 9, 9]), transparency=0),
    "alpha only": saved(tones([0, 0, 0, 0], [0, 0, 0, 255])),
    "opaque alpha": saved(tones([255] * 4, [200, 0, 0, 255])),
    "gif": saved(tones(0, 255), "GIF"),
    "bmp": saved(tones(0, 255), "BMP"),
    "webp": saved(tones(0, 255), "WEBP", lossless=True),
    "jpeg": saved(tones(0, 255), "JPEG", quality=80),
    "cmyk jpeg": saved(tones(0, 255).convert("CMYK"), "JPEG", quality=90),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_mask_gives_the_same_shape(form):
    assert np.array_equal(read_shape(FORMS[form]), SHAPE)
    shown, media_type = for_browsers(FORMS[form])
    assert Image.open(io.BytesIO(shown)).get_format_mimetype() == media_type
    assert np.array_equal(read_shape(shown), SHAPE)


UNDO = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
UNDO |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_upright_once(orientation):
    picture, exif = tones(0, 255), Image.Exif()
    exif[0x0112] = orientation
    if orientation in UNDO:
        picture = picture.transpose(Image.Transpose[UNDO[orientation]])
    data = saved(picture, "JPEG", quality=90, exif=exif)
    assert np.array_equal(read_shape(data), SHAPE)
    assert np.array_equal(read_shape(for_browsers(data)[0]), SHAPE)


def test_the_foreground_can_be_named():
    assert np.array_equal(read_shape(png(SHAPE), "dark"), ~SHAPE)
    assert read_shape(png(np.ones((3, 3), bool)), "light").all()
    with pytest.raises(InputError, match="one tone"):
        read_shape(png(np.ones((3, 3), bool)))


@pytest.mark.parametrize("side", [8001, 60_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    data = png(SHAPE)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(InputError, match="64 megapixels"):
        read_shape(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
