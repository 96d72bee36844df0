import io
import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance, ImageOps

from midrib.evaluation import duplicates
from midrib.evaluation.auto_split import SplitItem, assign_splits
from midrib.evaluation.duplicates import MIN_PHOTOGRAPH_SIMILARITY, fingerprint_of, group_duplicates
from midrib.formats.files.pictures import open_photograph
from tests.support.shapes import saved

SHARES = {"train": 70, "val": 10, "test": 20}


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.integers(0, 9))
def test_each_label_is_within_one_item_of_its_shares(sizes, seed):
    labels = [str(label) for label, size in enumerate(sizes) for _ in range(size)]
    items = [SplitItem(f"item{n}", [label], n) for n, label in enumerate(labels)]
    splits = assign_splits(items, SHARES, seed, {})
    counts = Counter(zip(labels, splits, strict=True))
    for split, share in SHARES.items():
        assert all(
            abs(counts[str(n), split] - size * share / 100) < 1 for n, size in enumerate(sizes)
        )
    shuffled = random.Random(0).sample(items, len(items))
    assert assign_splits(shuffled, SHARES, seed, {}) == [splits[item.group] for item in shuffled]


def test_labels_too_small_to_divide_add_up_to_the_shares():
    items = [SplitItem(f"{n}", [f"{n // 2}"], n) for n in range(100)]
    assert Counter(assign_splits(items, SHARES, 0, {})) == SHARES


def test_a_picture_counts_under_its_rarest_label():
    items = [SplitItem(f"{n}", ["person", "kite"] if n < 10 else ["person"], n) for n in range(100)]
    assert Counter(assign_splits(items, SHARES, 0, {})[:10]) == {"train": 7, "val": 1, "test": 2}


def groups_of(pictures):
    return group_duplicates(
        [fingerprint_of(picture) for picture in pictures], MIN_PHOTOGRAPH_SIMILARITY
    )


def test_copies_of_real_photographs_are_found_and_no_others(real_data, monkeypatch):
    monkeypatch.setattr(duplicates, "_ROWS", 37)
    monkeypatch.setattr(duplicates, "_COLUMNS", 50)
    paths = [
        *(real_data / "coco").rglob("*.jpg"),
        *(real_data / "networks/drive").rglob("images/*"),
    ]
    pictures = [open_photograph(path.read_bytes()) for path in paths]
    copies = [
        lambda picture: Image.open(io.BytesIO(saved(picture, "JPEG", quality=20))),
        lambda picture: picture.resize((picture.width // 3, picture.height // 3)),
        lambda picture: ImageEnhance.Brightness(picture).enhance(1.2),
        lambda picture: ImageOps.mirror(picture.convert("L")),
        lambda picture: ImageOps.crop(picture, min(picture.size) // 100),
    ]
    groups = groups_of(pictures + [copy(picture) for copy in copies for picture in pictures])
    assert (len(set(groups)), groups) == (55, groups[:55] * 6)


def test_the_horses_have_six_pairs(real_data):
    paths = (real_data / "horses-228").rglob("*.jpg")
    sizes = Counter(groups_of(open_photograph(path.read_bytes()) for path in paths))
    assert Counter(sizes.values()) == {1: 216, 2: 6}


def test_blank_pictures_are_like_nothing():
    assert len(set(groups_of([Image.new("RGB", (30, 30), tone) for tone in ("red", "white")]))) == 2
    assert groups_of([]) == []
