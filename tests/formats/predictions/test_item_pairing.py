"""Which item a file belongs to, by its name."""

import pytest

from midrib.errors import InputError
from midrib.formats.importing.paths.path_words import split_of
from midrib.formats.predictions.item_pairing import ItemPairing, KnownItem


def paired(items, files, **options):
    """For each file, its item's name, or else the reason that it has none."""
    known = [KnownItem(n, name, "", [split_of(name)], {}.get) for n, name in enumerate(items)]
    pairing = ItemPairing(known, files, **options)

    def outcome(file):
        try:
            return pairing.item_of(file).name
        except InputError as error:
            return str(error)

    return [outcome(file) for file in files]


@pytest.mark.parametrize(
    ("items", "files"),
    [
        (["a", "b"], ["run3/out/A", "run3/out/b"]),
        (["images/a", "images/b"], ["masks/a_mask", "masks/b_pred"]),
        (["a", "b"], ["a.jpg", "pred_b"]),
        (["a", "b"], ["a_unet_v2", "b_unet_v2"]),
        (["a", "a_pred"], ["a", "a_pred"]),
        (["img_1", "img_10"], ["img_1_prob", "img_10_prob"]),
        (["Image_01L", "Image_01R"], ["Image_01L_1stHO", "Image_01R_1stHO"]),
        (["case7_0000", "case8_0000"], ["case7", "case8"]),
        (
            ["training/images/21_training", "test/images/01_test"],
            ["training/1st_manual/21_manual1", "test/1st_manual/01_manual1"],
        ),
        (["cat/1", "dog/1"], ["pred/cat/1_mask", "pred/dog/1_mask"]),
        (["cat/1", "dog/1"], ["cat/1_mask"]),
        (["1", "dog/1"], ["1", "dog/1"]),
        (["train/a", "test/a"], ["train/masks/a", "test/masks/a"]),
        (["case1/image", "case2/image"], ["case1/mask", "case2/mask"]),
        (["case1/image", "case2/image"], ["out/case1/pred", "out/case2/pred"]),
        (["a:b", "Größe"], ["a_b", "GRÖSSE"]),
    ],
)
def test_each_file_finds_its_item(items, files):
    assert paired(items, files) == items[: len(files)]


@pytest.mark.parametrize(
    ("items", "files", "cause"),
    [
        (["a"], ["b"], "no item of that name"),
        (["a"], ["a_1"], "no item of that name"),
        (["01_h", "02_h"], ["01_dr", "02_dr"], "no item of that name"),
        (["cat/1", "dog/1"], ["1"], "could belong to cat/1 or dog/1"),
        (["01_h", "01_g"], ["01_mask"], "could belong to 01_g or 01_h"),
        (["cat/1", "dog/2"], ["dog/1"], "another folder or split"),
        (["cat/1", "cat/2"], ["bird/2", "cat/1"], "another folder or split"),
        (["train/a"], ["test/a"], "another folder or split"),
        (["leaf", "root"], ["leaf_back", "root"], "_back may mean another picture"),
    ],
)
def test_a_file_that_may_be_of_another_picture_is_refused(items, files, cause):
    assert cause in paired(items, files)[0]


def test_a_pattern_says_which_part_of_an_items_name_counts():
    assert paired(["scan-a-raw"], ["a"], pictures="scan-{name}-raw.tif") == ["scan-a-raw"]
