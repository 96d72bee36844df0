"""The scale that pictures state."""

import io

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image

from midrib.formats.files.file_listing import FileListing
from midrib.formats.gt.length_units import micrometres_per
from midrib.formats.gt.scale import Scale, choose_scale
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from midrib.formats.importing.pixels.calibration import calibration_in
from tests.support.calibrated import BAR, imagej, ome, tiff
from tests.support.shapes import photograph, png, saved

PHOTO = np.asarray(photograph(BAR.shape))
STACK = np.random.default_rng(0).integers(0, 900, (5, 80, 160), np.uint16)
PAIRS = {"source": "image_and_shape"}


def load(files, **options):
    with FileListing("utf-8") as listing:
        for name, data in files.items():
            listing.add_file(name, lambda data=data: io.BytesIO(data))
        pipeline = ImportPipeline(listing, ImportOptions(**options))
        items = [item.loaded for item in pipeline.read()]
    assert items, pipeline.report.refusals
    return items, " ".join(note for _, note in pipeline.report.notes)


def stated(files, **options):
    (item,), notes = load(files, **options)
    calibration = calibration_in(item.files)
    return calibration and f"{calibration.scale} {calibration.origin}", notes


def described(description, **options):
    text = b"ImageJ=1.54f\n" + description + b"\n"
    options = {"resolution": (4, 4), "resolutionunit": "NONE"} | options
    return tiff(BAR, description=text, metadata=None, **options)


def test_the_item_comes_before_the_dataset_and_that_before_the_file():
    item, dataset, file = Scale(1, "mm"), Scale(2, "mm"), Scale(3, "mm")
    assert choose_scale(item, dataset, file)[:2] == (item, "item")
    assert choose_scale(None, dataset, file)[:2] == (dataset, "dataset")
    assert choose_scale(None, None, file) == (file, "file", None)
    assert choose_scale(None, None, None) == (Scale(), "none", None)
    assert "of 3 mm" in choose_scale(None, dataset, file).note
    assert choose_scale(None, dataset, Scale(2000, "µm")).note is None
    assert "2 x 4 mm" in choose_scale(None, dataset, Scale(2, "mm", 2)).note


def test_units_are_known_in_their_usual_spellings():
    words = "um", "\xb5m", "\u03bcm", "Microns", "micrometre", "nm", "\u212b", "Inch", "px", "ell"
    assert list(map(micrometres_per, words)) == [1, 1, 1, 1, 1, 1e-3, 1e-4, 25400, None, None]


@pytest.mark.parametrize(
    ("data", "scale"),
    [
        (imagej(BAR, 0.5), "0.5 µm"),
        (imagej(BAR, 0.5, 2, "mm"), "0.5 x 2 mm"),
        (imagej(BAR, 0.5, 250, metadata={"yunit": "nm"}), "0.5 x 0.25 µm"),
        (described(b"unit=micron", resolution=((3333333, 10**6),) * 2), "0.3 µm"),
        (described(rb"unit=\u00B5m"), "0.25 µm"),
        (described(rb"unit=\\u00B5m"), "0.25 µm"),
        (described(b"unit=nm"), "0.25 nm"),
        (described(b"unit=cm", resolutionunit="CENTIMETER"), "0.25 cm"),
        (described(b"unit=cm", resolution=(37.8, 37.8), resolutionunit="CENTIMETER"), None),
        (imagej(BAR, 0.2646, unit="mm"), "0.2646 mm"),  # which happens to be 96 dpi
        (tiff(BAR, resolution=(2, 2), resolutionunit="MICROMETER"), "0.5 µm"),
        (described("unit=µm".encode()), "0.25 µm"),
        (described("unit=µm".encode("cp1252")), "0.25 µm"),
        (described(b"unit=um", resolution=(4e4, 4e4), resolutionunit="CENTIMETER"), "0.25 µm"),
        (described(b"unit=inch", resolution=(400, 400), resolutionunit="INCH"), "0.0025 inch"),
        (described(b"unit=inch", resolution=(96, 96), resolutionunit="INCH"), None),
        (described(b"unit=pixel"), None),
        (described(b"min=0"), None),
        (ome(BAR, X=0.5), "0.5 µm"),
        (ome(BAR, Y=0.5, YUnit="mm"), "0.5 mm"),
        (ome(BAR, X=353), "353 µm"),
        (ome(BAR, X=0.5, Y=1), "0.5 x 1 µm"),
        (ome(BAR, X=40, XUnit="nm", Y=0.04), "40 nm"),
        (ome(BAR, X=1, XUnit="pixel"), None),
        (ome(BAR, X=352.7778, Y=352.7778), None),  # 72 dpi, as Bio-Formats converts it
        (ome(BAR), None),
        (tiff(BAR, resolution=(300, 300)), None),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_calibrated_tiff_states_its_scale(data, scale):
    assert stated({"a.tif": data}) == (scale and f"{scale} picture", "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (described(b"unit=furlong"), "'furlong' is not a known unit"),
        (described(b"unit=um", resolution=(0, 0)), "not a positive number"),
        (ome(BAR, X=7.5).replace(b'"7.5"', b'"NaN"'), "not a positive number"),
        (ome(BAR, X=1e12), "from 1e-9 to 1e9"),
    ],
    ids=["unit", "zero", "nan", "huge"],
)
def test_a_calibration_that_cannot_be_used_is_noted_and_the_item_is_kept(data, cause):
    scale, notes = stated({"a.tif": data})
    assert (scale, cause in notes) == (None, True)


@pytest.mark.parametrize(
    ("stack", "spacing"),
    [
        (imagej(STACK, 0.5, metadata={"axes": "ZYX", "spacing": 2.5}), 2.5),
        (imagej(STACK, 0.5, metadata={"axes": "ZYX", "spacing": -300, "zunit": "nm"}), 0.3),
        (imagej(STACK, 0.5, metadata={"axes": "ZYX"}), 1),
        (ome(STACK, "ZYX", X=0.5, Z=0.002, ZUnit="mm"), 2),
        (ome(STACK, "ZYX", X=0.5), None),
    ],
    ids=range(5),
)
def test_a_stack_keeps_its_scale_when_it_is_projected(stack, spacing):
    (item,), _ = load({"a.tif": stack, "a_mask.png": png(BAR)}, **PAIRS)
    calibration = calibration_in(item.files)
    assert (calibration.scale, calibration.z_spacing) == (Scale(0.5, "um"), pytest.approx(spacing))


def test_each_page_of_a_series_has_the_scale():
    items, _ = load({"a.tif": imagej(np.stack([BAR, BAR[::-1]]), 2, metadata={"axes": "TYX"})})
    assert [calibration_in(item.files).pixel_size for item in items] == [2, 2]


def test_images_of_one_size_with_different_scales_get_none():
    with tifffile.TiffWriter(file := io.BytesIO(), ome=True) as writer:
        for size, pixels in ((1, BAR), (2, BAR[::-1])):
            writer.write(pixels * np.uint8(255), metadata={"PhysicalSizeX": size})
    items, notes = load({"a.tif": file.getvalue()})
    assert not any(calibration_in(item.files) for item in items)
    assert "different pixel sizes" in notes


def test_a_masks_scale_is_resized_with_it():
    half = BAR[::2, ::2]
    for size in ((80, 160), (81, 161)):  # the second has no exact half
        files = {"a.png": saved(photograph(size)), "a_mask.tif": imagej(half, size[1] / 80)}
        assert stated(files, **PAIRS)[0] == "1 µm mask"


def test_the_picture_wins_over_a_mask_that_disagrees():
    scale, notes = stated({"a.tif": imagej(PHOTO, 2), "a_mask.tif": imagej(BAR, 3)}, **PAIRS)
    assert (scale, "By its mask it would be 3 µm" in notes) == ("2 µm picture", True)
    files = {"a.tif": imagej(PHOTO, 2), "a_mask.tif": imagej(BAR[::2, ::2], 0.004, unit="mm")}
    assert "would be" not in stated(files, **PAIRS)[1]


def test_a_turn_swaps_the_sides_of_a_pixel():
    turned = imagej(BAR, 1, 2, extratags=[(ExifTags.Base.Orientation, "H", 1, 6)])
    assert stated({"a.tif": turned})[0] == "2 x 1 µm picture"
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    photo = saved(photograph(BAR.shape), "JPEG", exif=exif)
    for mask, scale in ((BAR, "2 x 1 µm mask"), (BAR.T, "1 x 2 µm mask")):
        assert stated({"a.jpg": photo, "a_mask.tif": imagej(mask, 1, 2)}, **PAIRS)[0] == scale


@pytest.mark.parametrize("rows", [80, 160])
@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_a_pixels_sides_are_swapped_only_if_its_page_is_turned(rows, kind):
    pages = np.zeros((2, rows, 160), kind)
    pages[0, 30:39, 20:141] = pages[1, 50:59, 20:141] = 255
    tag = [(ExifTags.Base.Orientation, "H", 1, 6)]
    items, _ = load({"a.tif": imagej(pages, 1, 2, metadata={"axes": "TYX"}, extratags=tag)})
    left, top, right, bottom = Image.open(io.BytesIO(items[0].files["picture"])).getbbox()
    scale = calibration_in(items[0].files).scale
    sides = (right - left) * scale.pixel_size, (bottom - top) * scale.pixel_height
    assert sorted(sides) == [18, 121]


@pytest.mark.parametrize(
    ("picture", "mask"),
    [
        ("a.ome.tif", "a_mask.png"),
        ("a.ome.tif", "a.ome_mask.png"),
        ("a.OME.TIFF", "a_mask.ome.tif"),
        ("a.ome.tif", "a_cp_masks.png"),
        ("images/a.ome.tif", "masks/a.png"),
    ],
)
def test_an_ome_tiff_gives_its_scale_to_the_mask_of_its_name(picture, mask):
    files = {picture: ome(PHOTO[..., 0], X=0.5), mask: png(BAR) if "png" in mask else tiff(BAR)}
    assert stated(files, **PAIRS)[0] == "0.5 µm picture"


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF"])
def test_a_dpi_is_offered_and_used_only_on_request(format):
    def scan(dpi):
        return {f"a.{format}": saved(Image.fromarray(BAR).convert("L"), format, dpi=dpi)}

    (item,), _ = load(scan((508, 254)))
    assert (calibration_in(item.files), str(item.offered_scale)) == (None, "0.05 x 0.1 mm")
    assert stated(scan((300, 300)), use_dpi=True)[0] == "0.08467 mm dpi"
    for default in (72, 96):
        assert stated(scan((default, default)), use_dpi=True)[0] is None


def test_a_cameras_dpi_is_not_offered():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 35
    photo = saved(photograph(BAR.shape), "JPEG", exif=exif, dpi=(300, 300))
    assert load({"a.jpg": photo}, source="image")[0][0].offered_scale is None


@pytest.mark.parametrize(
    ("scale", "words"),
    [
        (Scale(1 / 179, "inch"), "0.005587 inch"),
        (Scale(1 / 30_000, "m"), "0.00003333 m"),
        (Scale(12_345.6, "um", 2), "12350 x 24690 µm"),
    ],
)
def test_people_read_four_digits_of_a_size(scale, words):
    assert str(scale) == words
