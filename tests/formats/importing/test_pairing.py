"""Which annotation goes with which picture."""

import json

import numpy as np
import pytest

from midrib.errors import InputError
from midrib.formats.importing.options import ImportOptions
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, zipped

PHOTO = saved(photograph(), "JPEG")
REGIONS = np.zeros((60, 80), int)
REGIONS[8:24, 8:24], REGIONS[8:24, 40:64], REGIONS[32:48, 16:56] = 1, 2, 3
THREE = [(number == REGIONS).tolist() for number in (1, 2, 3)]
ONE = REGIONS == 3
SMALL, MIDDLE, LARGE = (png(number == REGIONS) for number in (1, 2, 3))  # 256, 384 and 640 pixels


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
        ("a.tif", "a_cp_masks.png"),
        ("stare/im0001.ppm", "labels-ah/im0001.ah.ppm"),
        ("images/21_training.tif", "1st_manual/21_manual1.gif"),
        ("imagesTr/case_001_0000.png", "labelsTr/case_001.png"),
        ("ISIC/ISIC_0001.jpg", "truth/ISIC_0001_segmentation.png"),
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


def test_what_has_no_partner_is_refused_by_name():
    mask = png(ONE)
    result = read({"a_1.jpg": PHOTO, "a_2_mask.png": mask})
    assert result.refusals == {
        "a_1.jpg": "The upload has no mask of its own for it.",
        "a_2_mask.png": "The upload has no photograph of the same name.",
    }


RETINAS = {
    f"{split}/{path}": data
    for split, number in (("training", 21), ("training", 22), ("test", "01"))
    for path, data in {
        f"images/{number}_{split}.tif": PHOTO,
        f"1st_manual/{number}_manual1.gif": SMALL,
        f"mask/{number}_{split}_mask.gif": LARGE,
    }.items()
}
BY_HAND = {
    "pictures": "{split}/images/{name}_*.tif",
    "annotations": "{split}/1st_manual/{name}_manual1.gif",
}
COCO = json.dumps(
    {
        "images": [{"id": 1, "file_name": "a.jpg"}],
        "annotations": [{"image_id": 1, "segmentation": [0, 0, 9, 0, 9, 9, 0, 9]}],
    }
).encode()
LABELME = {
    "imagePath": "a.jpg",
    "shapes": [{"label": "", "points": [[0, 0], [9, 0], [9, 9], [0, 9]]}],
}


@pytest.mark.parametrize(
    ("files", "choices"),
    [
        (RETINAS, [[256] * 3, [640] * 3]),
        ({"a.jpg": PHOTO, "a_gt.png": SMALL, "a_mask.png": LARGE}, [[256], [256, 640], [640]]),
        (
            {"1L.jpg": PHOTO, "1L_1stHO.png": SMALL, "1L_2ndHO.png": LARGE},
            [[256], [256, 640], [640]],
        ),
        ({"images/a.jpg": PHOTO, "ann/a.png": SMALL, "masks/a.png": LARGE}, [[256], [640]]),
        ({"a.jpg": PHOTO, "a_mask.png": SMALL, "a_mask_1.png": LARGE}, [[256], [256, 640], [640]]),
        (
            {"i/a.jpg": PHOTO, "gt/left/a.png": SMALL, "gt/right/a.png": LARGE},
            [[256], [256, 640], [640]],
        ),
        ({"a.jpg": PHOTO, "cats.json": COCO, "dogs.json": COCO}, [[81], [81], [81, 81]]),
        ({"x/a.jpg": PHOTO, "y/a.png": SMALL, "z/a.png": LARGE}, [[256], [640]]),
        ({"a/images/a.png": PHOTO, "a/masks/7f.png": SMALL, "a/masks/c2.png": LARGE}, [[256, 640]]),
        (
            {"a.jpg": PHOTO, "a.json": json.dumps(LABELME).encode(), "a_mask.png": LARGE},
            [[100], [640]],
        ),
    ],
    ids=[
        "retinas",
        "suffixes",
        "observers",
        "folders",
        "a second mask",
        "subfolders",
        "two documents",
        "unnamed folders",
        "a file an object",
        "two formats",
    ],
)
def test_rivals_are_asked_about_and_each_offer_settles_it(files, choices):
    asked = read(files)
    assert asked.targets == {}
    assert "--pictures" in " ".join(asked.refusals.values())
    answers = (read(files, **offer).targets.values() for offer in asked.offers)
    found = [[target.shape.sum() for targets in items for target in targets] for items in answers]
    assert sorted(found) == choices


@pytest.mark.parametrize(
    "files",
    [
        {
            "images/bear/1.jpg": PHOTO,
            "masks/dog/1.png": SMALL,
            "images/bear/0.jpg": PHOTO,
            "masks/bear/0.png": SMALL,
        },
        {"images/train/1.jpg": PHOTO, "labels/val/1.txt": b"0 0 0 1 0 1 1"},
        {"img_1.jpg": PHOTO, "img_1_2.png": SMALL},
    ],
)
def test_a_picture_never_takes_the_annotation_of_another(files):
    assert set(list(files)[:2]) == read(files).refusals.keys()


def test_a_file_that_cannot_be_read_is_no_rival():
    result = read({"image/a.jpg": PHOTO, "gt/a.png": SMALL, "seg/a.seg": b"format ascii"})
    assert (list(result.targets), list(result.refusals)) == (["image/a.jpg"], ["seg/a.seg"])


def test_patterns_give_the_same_in_a_folder_and_in_its_zip():
    loose = read(RETINAS, **BY_HAND)
    assert loose.splits == {
        "test/images/01_test.tif": "test",
        "training/images/21_training.tif": "train",
        "training/images/22_training.tif": "train",
    }
    assert loose.notes == [f"Files that fit no pattern are left out: {n}." for n in (2, 1)]
    archive = zipped({f"Set/{path.upper()}": data for path, data in RETINAS.items()})
    assert list(read({"Set.zip": archive}, **BY_HAND).areas().values()) == [[256]] * 3


def test_the_more_exact_pattern_gets_a_file_that_fits_both():
    files = {"a.png": PHOTO, "a_gt.png": SMALL, "old/a_gt.png": LARGE}
    assert read(files, pictures="{name}.png", annotations="{name}_gt.png").areas() == {
        "a.png": [256]
    }
    files = {"a_img.png": PHOTO, "a.png": SMALL}
    assert read(files, pictures="{name}_img.png", annotations="{name}.png").areas() == {
        "a_img.png": [256]
    }


def test_a_pattern_reports_what_it_cannot_pair():
    files = {"i/a.jpg": PHOTO, "i/a.png": PHOTO, "m/a.png": SMALL, "m/b.png": SMALL}
    refusals = read(files, pictures="i/{name}.*", annotations="m/{name}.png").refusals
    assert refusals["m/a.png"] == "It fits both i/a.jpg and i/a.png."
    assert refusals.keys() == files.keys()
    assert "No file fits --annotations" in str(
        read(files, pictures="i/{name}.jpg", annotations="x/{name}").refusals
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pictures": "{id}.png", "annotations": "a"}, "but not {id}"),
        ({"pictures": "*a*a*a*a", "annotations": "a"}, "at most"),
        ({"pictures": "{name}.png"}, "both patterns"),
        ({"values": "2-4"}, "whole numbers"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, words):
    with pytest.raises(InputError) as refusal:
        ImportOptions("image_and_shape", **options)
    assert words in str(refusal.value)
