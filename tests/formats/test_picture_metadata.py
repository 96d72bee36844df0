import io

import pytest
from PIL import Image

from midrib.formats.files.picture_metadata import metadata_in, without_metadata
from midrib.formats.files.pictures import for_browsers, open_picture
from tests.support.metadata import PROFILE, SECRET, exif, noise, pixels, telling_jpeg, telling_png
from tests.support.shapes import saved

PICTURE = noise((40, 24))


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGB", {}),
        ("L", {}),
        ("RGB", {"progressive": True}),
        ("RGB", {"restart_marker_blocks": 1}),
        ("RGB", {"keep_rgb": True}),  # Adobe's segment says that it is not YCbCr
        ("CMYK", {}),
    ],
)
def test_a_jpeg_is_left_with_the_bytes_of_its_pixels_and_profile(mode, options):
    given = telling_jpeg(PICTURE.convert(mode), **options)
    plain = saved(PICTURE.convert(mode), "JPEG", icc_profile=PROFILE, **options)
    assert without_metadata(given) == without_metadata(plain) == plain
    assert pixels(given) == pixels(plain)
    kinds = {"EXIF", "XMP", "IPTC", "comments", "further pictures", "other data"}
    assert (metadata_in(given), metadata_in(plain)) == (kinds, set())


@pytest.mark.parametrize(
    ("mode", "options"), [("RGBA", {}), ("P", {"transparency": 3}), ("L", {"transparency": 9})]
)
def test_a_png_is_left_with_the_bytes_of_its_pixels_and_profile(mode, options):
    given = telling_png(PICTURE.convert(mode), dpi=(300, 300), **options)
    plain = saved(PICTURE.convert(mode), icc_profile=PROFILE, **options)
    assert without_metadata(given) == plain
    assert metadata_in(given) == {"EXIF", "XMP", "comments", "other data"}
    assert metadata_in(saved(PICTURE, dpi=(300, 300))) == set()


OTHER_FORMS = {
    "mpo": saved(PICTURE, "MPO", exif=exif(), save_all=True, append_images=[PICTURE.rotate(9)]),
    "apng": saved(PICTURE, exif=exif(), save_all=True, append_images=[PICTURE.rotate(9)]),
    "webp": saved(PICTURE, "WEBP", exif=exif(6), xmp=SECRET),
    "gif": saved(PICTURE, "GIF", comment=SECRET),
    "tiff": saved(PICTURE, "TIFF", description=SECRET.decode()),
    "turned png": saved(PICTURE, exif=exif(8)),
    "jpeg with no orientation": saved(PICTURE, "JPEG", exif=exif(0)),
}


@pytest.mark.parametrize("form", OTHER_FORMS)
def test_every_other_form_is_sent_as_its_upright_pixels(form):
    sent = without_metadata(for_browsers(OTHER_FORMS[form])[0])
    assert SECRET not in sent
    assert pixels(sent) == pixels(saved(open_picture(OTHER_FORMS[form])))
    assert getattr(Image.open(io.BytesIO(sent)), "n_frames", 1) == 1


def test_a_turned_jpeg_keeps_its_profile_and_loses_its_comment():
    sent = without_metadata(for_browsers(telling_jpeg(PICTURE, 6))[0])
    picture = Image.open(io.BytesIO(sent))
    assert (picture.size, picture.info["icc_profile"], SECRET in sent) == ((24, 40), PROFILE, False)


@pytest.mark.parametrize("given", [telling_jpeg(PICTURE), telling_png(PICTURE)], ids=["jpg", "png"])
def test_a_picture_that_is_cut_short_anywhere_tells_nothing(given):
    assert not any(SECRET in without_metadata(given[:end]) for end in range(8, len(given), 3))
