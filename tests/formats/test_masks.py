"""Photographs with masks, and cut-outs."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

from midrib.formats.path_hints import PathHints
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved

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


def shapes(mask, **options):
    return read({"a.jpg": PHOTO, "a_mask.png": mask}, **options).shapes()


@pytest.mark.parametrize(
    "picture",
    [
        mapped([0, 1, 2, 3]),
        mapped([0, 85, 170, 255]),
        mapped([0, 1, 256, 65535], np.uint16),
        mapped([0, 1, 2, 3], palette=[0, 0, 0] + [9, 9, 9] * 3),
        mapped([[0, 0, 0], [0, 0, 255], [0, 255, 0], [255, 0, 0]]),
        mapped([[255, 255, 255], [0, 0, 255], [0, 255, 0], [255, 0, 0]]),
    ],
)
def test_a_label_map_gives_a_target_for_each_value(picture):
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
def test_every_form_of_one_mask_gives_one_shape(mask):
    assert shapes(mask) == [ONE.tolist()]


def test_an_upload_can_say_that_a_mask_is_one_shape():
    assert shapes(saved(mapped([0, 200, 220, 255])), masks="binary") == [(REGIONS > 0).tolist()]


def test_a_black_mask_means_no_target():
    assert shapes(png(REGIONS < 0)) == []


def test_a_mask_at_another_scale_is_resized_and_one_of_another_aspect_refused():
    half = read({"a.jpg": PHOTO, "a_mask.png": png(ONE[::2, ::2])})
    assert np.sum(half.shapes()[0] != ONE) <= 4
    assert half.notes == ["Its mask is resized from 40 x 30 to 80 x 60."]
    assert "another aspect" in read({"a.jpg": PHOTO, "a_mask.png": png(ONE.T)}).refusals["a.jpg"]


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("a.jpg", "a.png"),
        ("images/a.jpg", "masks/a.png"),
        ("Images/A.JPG", "GT/a-GT.PNG"),
        ("shapes/x/a.jpg", "shapes/y/a.png"),
        ("image_2.jpg", "mask_2.png"),
        ("images/img_1.jpg", "masks/img_1.png"),
        ("images/alpha.jpg", "masks/alpha.png"),
        ("a_img.jpg", "a_label.png"),
        ("horse/img.jpg", "horse/label.png"),
        ("a.jpg", "out/a.jpg.png"),
        ("photos/caf\u00e9.jpg", "masks/cafe\u0301.png"),
    ],
)
def test_a_photograph_finds_its_mask(photo, mask):
    result = read({mask: png(ONE), photo: PHOTO})
    assert (list(result.targets), result.shapes()) == ([photo], [ONE.tolist()])


def test_one_name_in_several_folders_pairs_within_each():
    files = {}
    for number, folder in enumerate(["train/cat", "train/dog", "test/cat"], 1):
        files |= {f"images/{folder}/1.jpg": PHOTO, f"masks/{folder}/1.png": png(number == REGIONS)}
    found = read(files).targets
    ordered = [
        found[f"images/{f}/1.jpg"][0].shape.tolist() for f in ("train/cat", "train/dog", "test/cat")
    ]
    assert ordered == THREE


def test_what_has_no_partner_or_two_is_refused_by_name():
    mask = png(ONE)
    result = read(
        {"a.jpg": PHOTO, "b_mask.png": mask, "c.jpg": PHOTO, "c_gt.png": mask, "c_mask.png": mask}
    )
    assert result.refusals == {
        "a.jpg": "The upload has no mask of its own for it.",
        "b_mask.png": "The upload has no photograph of the same name.",
        "c.jpg": "Its mask could be c_gt.png or c_mask.png. Upload only one.",
    }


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


def test_folders_give_the_split_and_the_class():
    places = {
        "set/Train/cat/images/1.png": ("train", "cat"),
        "set/val2017/dog/1.png": ("val", "dog"),
        "set/test tube/1.png": (None, "test tube"),
        "set/test/train/1.png": ("test", "train"),
        "set/images_test/1.png": ("test", ""),
    }
    found = PathHints(places)
    assert {path: (found.split(path), found.label(path)) for path in places} == places
    alone = PathHints(["val/all/a.png", "val/all/b.png"])
    assert (alone.split("val/all/a.png"), alone.label("val/all/a.png")) == ("val", "")


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (png(~ONE), "dark on light"),
        (saved(mapped([0, 100, 0, 255]), "JPEG"), "tones between"),
        (saved(mapped([2, 1, 1, 3])), "no background"),
    ],
    ids=["polarity", "two greys", "trimap"],
)
def test_a_reading_that_may_be_wrong_is_noted(mask, words):
    (note,) = read({"a.jpg": PHOTO, "a_mask.png": mask}).notes
    assert words in note
    assert read({"a.jpg": PHOTO, "a_mask.png": png(ONE)}).notes == []


def test_a_photograph_that_was_turned_is_noted_or_named_as_the_cause():
    exif = Image.Exif()
    exif[0x0112] = 3
    files = {"a.jpg": saved(photograph(), "JPEG", exif=exif), "a_mask.png": png(ONE)}
    assert "EXIF" in read(files).notes[0]
    exif[0x0112] = 6
    assert (
        "EXIF" in read(files | {"a.jpg": saved(photograph(), "JPEG", exif=exif)}).refusals["a.jpg"]
    )


def test_class_numbers_in_a_jpeg_are_refused():
    files = {"a.jpg": PHOTO, "a_mask.jpg": saved(mapped([0, 0, 0, 1]), "JPEG")}
    assert "Save it as PNG" in read(files).refusals["a.jpg"]


def test_a_voc_mask_in_colour_reads_as_its_palette_would():
    colours = mapped([(0, 0, 0), (224, 224, 192), (0, 0, 0), (64, 0, 128)])
    result = read({"JPEGImages/a.jpg": PHOTO, "SegmentationClass/a.png": saved(colours)})
    assert (result.shapes(), result.labels()) == ([ONE.tolist()], {"JPEGImages/a.jpg": ["dog"]})
