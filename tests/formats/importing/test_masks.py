"""The rules that turn pixels into targets."""

import io

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, star

PHOTO = saved(photograph(), "JPEG")
REGIONS = np.zeros((60, 80), int)
REGIONS[8:24, 8:24], REGIONS[8:24, 40:64], REGIONS[32:48, 16:56] = 1, 2, 3
THREE = [(number == REGIONS).tolist() for number in (1, 2, 3)]
ONE = REGIONS == 3


def mapped(values, dtype=np.uint8, palette=None):
    picture = Image.fromarray(np.array(values, dtype)[REGIONS])
    if palette:
        picture.putpalette(palette)
    return picture


def as_mask(mask, **options):
    return read({"a.jpg": PHOTO, "a_mask.png": mask}, **options)


def alone(mask, **options):
    return read({"a.png": mask}, "shape", **options)


@pytest.fixture(params=[as_mask, alone])
def reading(request):
    """A file means the same beside a photograph and without one."""
    return request.param


@pytest.fixture
def shapes(reading):
    return lambda mask, **options: reading(mask, **options).shapes()


def blurred(picture, radius=0.7):
    return picture.filter(ImageFilter.GaussianBlur(radius))


def once_a_jpeg(picture, quality):
    return Image.open(io.BytesIO(saved(picture, "JPEG", quality=quality)))


def askew(picture):
    """Off the grid of a JPEG's blocks, which would keep it exact."""
    return picture.rotate(7, translate=(1, 2), fillcolor=picture.getpixel((0, 0)))


@pytest.mark.parametrize(
    "picture",
    [
        mapped([0, 1, 2, 3]),
        mapped([0, 85, 170, 255]),
        mapped([0, 1, 256, 65535], np.uint16),
        mapped([0, 1, 2, 3], palette=[0, 0, 0] + [9, 9, 9] * 3),
        mapped([[0, 0, 0], [0, 0, 255], [0, 255, 0], [255, 0, 0]]),
        mapped([[255, 255, 255], [0, 0, 255], [0, 255, 0], [255, 0, 0]]),
        mapped([[255, 255, 255], [0, 0, 0], [0, 255, 0], [255, 0, 0]]),
        mapped([[9, 9, 9, 0], [0, 0, 0, 255], [0, 255, 0, 255], [255, 0, 0, 255]]),
        mapped([255, 0, 100, 200]),
        mapped([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 2], [0, 0, 0, 3]]),
        mapped([[0, 0, 0, 0], [0, 0, 255, 76], [0, 255, 0, 255], [255, 0, 0, 255]]),
        mapped([0, 26001, 26002, 26003], np.uint16),
    ],
)
def test_a_label_map_gives_a_target_for_each_value(picture, shapes):
    assert shapes(saved(picture)) == THREE


@pytest.mark.parametrize(
    "mask",
    [
        png(ONE),
        png(~ONE),
        saved(mapped([0, 0, 0, 1])),
        saved(mapped([0, 0, 0, 65535], np.uint16)),
        saved(mapped([1, 1, 1, 0], palette=[255, 255, 255, 0, 0, 0])),
        saved(mapped([0, 255, 0, 7], palette=list(range(256)) * 3)),
        saved(mapped([[0, 0, 0, 0]] * 3 + [[0, 0, 0, 255]])),
        saved(mapped([0, 0, 0, 255]), "JPEG"),
        saved(mapped([0, 0, 0, 255]), "WEBP"),
        saved(mapped([0.01, 0.2, 0.3, 0.9], np.float32), "TIFF"),
        saved(
            mapped([0, 0, 0, 255]).filter(ImageFilter.Kernel((3, 3), [0, 1, 0, 1, 8, 1, 0, 1, 0]))
        ),
    ],
    ids=[
        "plain",
        "inverted",
        "0 and 1",
        "16-bit",
        "palette",
        "void",
        "alpha",
        "jpeg",
        "webp",
        "float",
        "soft",
    ],
)
def test_every_form_of_one_mask_gives_one_shape(mask, shapes):
    assert shapes(mask) == [ONE.tolist()]


@pytest.mark.parametrize("values", [[0, 200, 220, 255], [0, 1, 2, 5], [255, 0, 100, 200]])
def test_an_upload_can_say_that_a_mask_is_one_shape(shapes, values):
    assert shapes(saved(mapped(values)), masks="binary") == [(REGIONS > 0).tolist()]


def test_a_black_mask_means_no_target():
    assert as_mask(png(REGIONS < 0)).shapes() == []


def test_a_mask_at_another_scale_is_resized_and_one_of_another_aspect_refused():
    half = read({"a.jpg": PHOTO, "a_mask.png": png(ONE[::2, ::2])})
    assert np.sum(half.shapes()[0] != ONE) <= 4
    assert half.notes == ["Its mask is resized from 40 x 30 to 80 x 60."]
    assert "another aspect" in read({"a.jpg": PHOTO, "a_mask.png": png(ONE.T)}).refusals["a.jpg"]


def test_a_voc_folder_gives_objects_with_their_classes_and_splits():
    palette = list(range(256)) * 3
    files = {
        "VOC/JPEGImages/a.jpg": PHOTO,
        "VOC/JPEGImages/unsegmented.jpg": PHOTO,
        "VOC/SegmentationClass/a.png": saved(mapped([0, 8, 8, 255], palette=palette)),
        "VOC/ImageSets/Segmentation/val.txt": b"\xef\xbb\xbfa\r\n",
        "VOC/Annotations/a.xml": b"<annotation/>",
    }
    by_class = read(files)
    assert by_class.shapes() == [np.isin(REGIONS, [1, 2]).tolist()]
    assert by_class.splits == {"VOC/JPEGImages/a.jpg": "val"}
    files["VOC/SegmentationObject/a.png"] = saved(mapped([0, 1, 2, 255], palette=palette))
    assert read(files).shapes() == THREE[:2]
    assert read(files).labels() == {"VOC/JPEGImages/a.jpg": ["cat", "cat"]}


@pytest.mark.parametrize("background", [(255, 255, 255, 255), (0, 160, 0, 255), (0, 0, 0, 0)])
def test_a_cut_out_is_all_that_is_not_its_background(background):
    picture = mapped([background, (20, 0, 90, 255), (250, 200, 200, 255), (200, 0, 0, 255)])
    assert read({"a.png": saved(picture)}, "object").shapes() == [(REGIONS > 0).tolist()]


def test_a_photograph_is_no_cut_out():
    assert (
        "neither transparent nor of one colour"
        in read({"a.jpg": PHOTO}, "object").refusals["a.jpg"]
    )


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (png(~ONE), "dark on light"),
        (saved(mapped([0, 40, 0, 255]), "JPEG"), "tones between"),
        (saved(mapped([0, 255, 0, 1])), "255 is read as void"),
        (saved(mapped([1, 0, 0, 0])), "0 is read as background"),
    ],
    ids=["polarity", "dim grey", "void", "close-up"],
)
def test_a_reading_that_may_be_wrong_is_noted(mask, words):
    (note,) = read({"a.jpg": PHOTO, "a_mask.png": mask}).notes
    assert words in note
    assert read({"a.jpg": PHOTO, "a_mask.png": png(ONE)}).notes == []


def test_class_numbers_in_a_jpeg_are_refused():
    files = {"a.jpg": PHOTO, "a_mask.jpg": saved(mapped([0, 0, 0, 1]), "JPEG")}
    assert "Save it as PNG" in read(files).refusals["a.jpg"]


def test_a_voc_mask_in_colour_reads_as_its_palette_would():
    colours = mapped([(0, 0, 0), (224, 224, 192), (0, 0, 0), (64, 0, 128)])
    result = read({"JPEGImages/a.jpg": PHOTO, "SegmentationClass/a.png": saved(colours)})
    assert (result.shapes(), result.labels()) == ([ONE.tolist()], {"JPEGImages/a.jpg": ["dog"]})


STAR = star(6, 161)
WHITE_STAR = Image.fromarray(STAR * np.uint8(255))


@pytest.mark.parametrize(
    "picture",
    [
        *(once_a_jpeg(WHITE_STAR, quality) for quality in (30, 75, 95, 100)),
        *(blurred(WHITE_STAR, radius) for radius in (0.5, 2)),
        blurred(WHITE_STAR).quantize(8),
        blurred(Image.fromarray(np.uint8([[255, 255, 255], [200, 0, 0]])[STAR * 1])),
        once_a_jpeg(Image.fromarray(np.uint8([[68, 1, 84], [253, 231, 37]])[STAR * 1]), 80),
        Image.fromarray(np.asarray(blurred(WHITE_STAR)) * np.uint16(257)),
        WHITE_STAR.resize((644, 644), Image.Resampling.BICUBIC).resize(
            (161, 161), Image.Resampling.LANCZOS
        ),
    ],
)
def test_a_soft_or_noisy_edge_is_no_target_of_its_own(picture):
    result = alone(saved(picture))
    (shape,) = result.shapes()
    assert np.sum(shape != STAR) < 0.03 * STAR.sum()


@pytest.mark.parametrize("quality", [50, 80, 100])
def test_a_lossy_webp_is_one_shape_even_when_saved_again(shapes, quality):
    lossy = saved(
        Image.fromarray(np.roll(ONE, (3, 5), (0, 1)) * np.uint8(255)), "WEBP", quality=quality
    )
    for data in (lossy, saved(Image.open(io.BytesIO(lossy)).convert("L"))):
        assert shapes(data) == [np.roll(ONE, (3, 5), (0, 1)).tolist()]


def test_a_soft_edge_that_was_enlarged_is_no_label_map():
    (shape,) = alone(
        saved(blurred(WHITE_STAR).resize((644, 644), Image.Resampling.NEAREST))
    ).shapes()
    assert np.sum(shape) == pytest.approx(16 * STAR.sum(), rel=0.02)


@pytest.mark.parametrize("change", ["padded", "turned"])
def test_a_transparent_margin_round_a_mask_is_no_outline(change):
    mask = WHITE_STAR.convert("RGBA")
    result = alone(saved(ImageOps.expand(mask, 9, 0) if change == "padded" else mask.rotate(20)))
    assert np.sum(result.shapes()) == pytest.approx(STAR.sum(), rel=0.02)
    assert result.notes == ["Its transparent margin is read as background."]


def test_areas_under_transparency_are_noted_and_can_be_kept(reading):
    planes = saved(mapped([[0, 0, 0, 0], [0, 0, 255, 0], [0, 255, 0, 0], [255, 0, 0, 255]]))
    assert "--masks labels" in reading(planes).notes[0]
    assert reading(planes, masks="labels").shapes() == THREE


def test_a_widely_feathered_mask_is_cut_halfway():
    disc = np.hypot(*(np.indices((300, 300)) - 150)) < 80
    (shape,) = alone(saved(blurred(Image.fromarray(disc * np.uint8(255)), 9))).shapes()
    assert np.sum(shape != disc) < 0.03 * disc.sum()


COLOURS = askew(mapped([[0, 0, 0], [0, 0, 220], [0, 200, 60], [200, 0, 0]]))
GREYS = askew(mapped([0, 85, 170, 255]))


@pytest.mark.parametrize(
    ("clean", "mask"),
    [
        (COLOURS, saved(blurred(COLOURS))),
        (COLOURS, saved(COLOURS, "JPEG", quality=90)),
        (GREYS, saved(blurred(GREYS))),
        (GREYS, saved(GREYS, "JPEG", quality=85)),
        (GREYS, saved(once_a_jpeg(GREYS, 85))),
    ],
    ids=["soft colours", "jpeg colours", "soft greys", "jpeg greys", "greys once a jpeg"],
)
def test_soft_areas_are_asked_about_and_either_answer_keeps_them_all(reading, clean, mask):
    asked = reading(mask)
    assert (asked.targets, asked.offers) == ({}, [{"masks": "labels"}, {"masks": "binary"}])
    areas = [np.sum(shape) for shape in reading(saved(clean)).shapes()]
    found = [np.sum(shape) for shape in reading(mask, masks="labels").shapes()]
    assert sorted(found) == pytest.approx(areas, rel=0.08)
    assert np.sum(reading(mask, masks="binary").shapes()) == pytest.approx(sum(areas), rel=0.08)


@pytest.mark.parametrize("scale", [1, 100])
def test_a_line_of_one_pixel_and_a_dot_are_targets_too(shapes, scale):
    values = ONE * np.uint8(2)
    values[np.arange(20), np.arange(20)] = 1
    assert [np.sum(shape) for shape in shapes(saved(Image.fromarray(values * scale)))] == [20, 640]
    values[:20, :20] = 0
    values[3, 3] = 1
    assert [np.sum(shape) for shape in shapes(saved(Image.fromarray(values * scale)))] == [1, 640]


def test_hundreds_of_touching_cells_stay_apart(shapes):
    cells = np.pad(np.arange(1, 253).reshape(14, 18).repeat(4, 0).repeat(4, 1), ((2, 2), (4, 4)))
    found = shapes(saved(Image.fromarray(cells.astype(np.uint8))))
    assert [np.sum(shape) for shape in found] == [16] * 252


FIGURE = mapped([[68, 1, 84]] * 3 + [[253, 231, 37]]).crop((6, 6, 74, 54))


@pytest.mark.parametrize(
    ("picture", "values"),
    [(mapped([2, 3, 3, 1]), "1"), (ImageOps.expand(FIGURE, 6, "white"), "#fde725")],
    ids=["trimap", "figure"],
)
def test_a_map_with_no_clear_background_is_asked_about(reading, picture, values):
    asked = reading(saved(picture))
    assert (asked.targets, {"values": values} in asked.offers) == ({}, True)
    assert reading(saved(picture), values=values).shapes() == [ONE.tolist()]


def test_values_choose_among_the_labels_and_void_can_be_one(reading):
    mask = saved(mapped([0, 1, 2, 255]))
    assert reading(mask, values="2, 255").shapes() == THREE[1:]
    assert reading(mask, values="2,255", masks="binary").shapes() == [(REGIONS > 1).tolist()]
    none = reading(mask, values="7")
    assert "It has 0, 1, 2 and 255" in str([none.notes, none.refusals])


@pytest.mark.parametrize("tones", [[0, 32, 0, 255], [0, 0, 0, 250]])
def test_a_shade_of_black_or_white_in_a_shape_is_no_target(tones):
    picture = mapped(tones)
    picture.paste(0, (8, 8, 24, 21))
    picture.paste(255, (16, 32, 30, 48))
    result = alone(saved(picture))
    assert (result.shapes(), len(result.notes)) == ([ONE.tolist()], 1)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "GIF", "grey", "on white"])
def test_a_photograph_is_no_shape_unless_one_insists(form):
    picture = photograph((200, 240))
    picture = picture.convert("L") if form == "grey" else picture
    picture = ImageOps.expand(picture, 150, "white") if form == "on white" else picture
    data = saved(picture, form if form.isupper() else "PNG")
    result = alone(data)
    assert "looks like a photograph" in result.refusals["a.png"]
    assert {"source": "image"} in result.offers
    assert len(alone(data, masks="binary").shapes()) == 1


@pytest.mark.parametrize(
    ("legend", "mask"),
    [
        ({"label_names.txt": b"_background_\ncat\ndog\nthe cow\n"}, mapped([0, 1, 2, 3])),
        (
            {"_classes.csv": b"Pixel Value, Class\n0, bg\n1, cat\n2, dog\n3, the cow"},
            mapped([0, 1, 2, 3]),
        ),
        (
            {"_classes.csv": b'\xef\xbb\xbfClass;Pixel Value\r\n"the cow";3\r\ncat;1\n;\ndog;2'},
            mapped([0, 1, 2, 3]),
        ),
        (
            {"labelmap.txt": b"# label:color_rgb\nthe cow:9,0,0::\ndog:0,9,0::\ncat:0,0,9::"},
            mapped([[0, 0, 0], [0, 0, 9], [0, 9, 0], [9, 0, 0]]),
        ),
    ],
)
def test_a_legend_names_the_targets(legend, mask):
    result = read({"train/a.jpg": PHOTO, "train/a_mask.png": saved(mask)} | legend)
    assert (result.shapes(), result.labels()) == (THREE, {"train/a.jpg": ["cat", "dog", "the cow"]})


def test_a_black_and_white_mask_in_vocs_layout_is_one_target_with_no_class():
    result = read({"JPEGImages/a.jpg": PHOTO, "SegmentationClass/a.png": png(ONE)})
    assert (result.shapes(), result.labels()) == ([ONE.tolist()], {"JPEGImages/a.jpg": [""]})
