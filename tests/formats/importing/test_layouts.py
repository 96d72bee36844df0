"""Which splits and labels the names of files and folders give."""

import io
import json
from functools import partial
from itertools import permutations

import numpy as np
import pytest
from PIL import Image

from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry, FileListing
from midrib.formats.importing.options import ImportOptions
from midrib.formats.importing.pipeline import ImportPipeline
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, zipped

PHOTO = saved(photograph(), "JPEG")


def mask(width=10):
    pixels = np.zeros((60, 80), bool)
    pixels[10:30, 10 : 10 + width] = True
    return png(pixels)


def coco(*names, label="horse", key="file_name", objects=((0, 0, 9, 0, 9, 9, 0, 9),)):
    annotations = [
        {"image_id": name, "category_id": 1, "segmentation": [polygon]}
        for name in names
        for polygon in objects
    ]
    images, categories = [{"id": name, key: name} for name in names], [{"id": 1, "name": label}]
    document = {"images": images, "annotations": annotations, "categories": categories}
    return json.dumps(document).encode()


def places(result):
    """The split and the labels of each item, in the order of their paths."""
    assert result.refusals == {}
    return [
        " ".join([place.split or "-", *(t.label or place.label or "-" for t in targets)])
        for place, targets in zip(result.named_items.values(), result.targets.values(), strict=True)
    ]


class Dataset:
    """Takes uploads as the import job does."""

    def __init__(self):
        self.items = {}

    def upload(self, root, files, **options):
        with FileListing() as listing:
            for name, data in files.items():
                listing.add_file(name, partial(io.BytesIO, data), root)
            intake = ImportPipeline(listing, ImportOptions(**options), self.items.values())
            added = [found.named for found in intake.read() if found.named]
        self.items |= {place.name: place for place in added}
        for place, split, label in intake.namer.changed_items():
            fields = place.name, place.root, split, label, place.content, place.clues
            self.items[place.name] = type(place)(*fields)
        return [place.name for place in added], dict(intake.report.refusals)

    def named_items(self):
        return sorted(f"{item.split or '-'} {item.label or '-'}" for item in self.items.values())


SHAPES = {
    "classes": {"cat/1": "- cat", "dog/1": "- dog"},
    "numbered classes": {"0/a": "- 0", "1/b": "- 1"},
    "classes in splits": {"test/cat/1": "test cat", "train/dog/1": "train dog"},
    "splits in classes": {"cat/Train/x/1": "train cat", "dog/val2017/x/1": "val dog"},
    "one class": {"test/horse/1": "test -", "train/horse/1": "train -"},
    "a class and a split in one name": {
        "cat_test/1": "test cat",
        "cat_train/1": "train cat",
        "dog_train/1": "train dog",
    },
    "the split first": {"test_horses/1": "test -", "train_horses/1": "train -"},
    "capitals": {"TestDataset/GT/1": "test -", "TrainDataset/GT/1": "train -"},
    "trains": {"bus/1": "- bus", "car/1": "- car", "train/1": "- train"},
    "trains in splits": {
        "test/car/1": "test car",
        "test/train/1": "test train",
        "train/car/1": "train car",
        "train/train/1": "train train",
    },
    "things with a split's word": {
        "bullet_train/1": "- bullet_train",
        "cat/1": "- cat",
        "test tube/1": "- test tube",
    },
    "a test set beside classes": {"cat/1": "- cat", "dog/1": "- dog", "test/1": "test -"},
    "further parts": {"extra/1": "- -", "holdout/1": "- -", "train/1": "train -"},
    "parts": {"2024-05-01/a": "- -", "part 1/b": "- -", "part 2/c": "- -"},
    "versions": {"horses/a": "- -", "horses (1)/b": "- -", "horses_v2/c": "- -"},
    "a split glued to a word": {"testannot/1": "test -", "trainannot/1": "train -"},
    "a word glued to a split": {"horsetest/1": "test -", "horsetrain/1": "train -"},
    "words that only start as a split does": {"testis/1": "- testis", "valve/1": "- valve"},
    "a third part": {"horse_dev/1": "- -", "horse_test/1": "test -", "horse_train/1": "train -"},
    "short splits": {"DIS-TE1/1": "test -", "DIS-TR/1": "train -", "DIS-VD/1": "val -"},
    "cities": {"gtFine/train/aachen/1": "train -", "gtFine/train/bonn/1": "train -"},
    "videos": {"Annotations/480p/bear/0": "- -", "Annotations/480p/boat/0": "- -"},
    "videos in one split each": {
        "test/bear/0": "test -",
        "test/boat/0": "test -",
        "train/bus/0": "train -",
        "train/cows/0": "train -",
    },
    "counted cases": {"P01/a": "- -", "P02/b": "- -"},
    "cases with an ID": {"TCGA_CS_4941_1996/a": "- -", "TCGA_DU_5849_1995/b": "- -"},
    "counted classes": {"class1/a": "- class1", "class2/b": "- class2"},
    "WordNet's classes": {"n01440764/a": "- n01440764", "n01443537/b": "- n01443537"},
    "counted folders in two splits": {
        "test/k1/a": "test k1",
        "train/k1/b": "train k1",
        "train/k2/c": "train k2",
    },
    "a folder for each picture": {"ann/mask": "- -", "bob/mask": "- -"},
}


@pytest.mark.parametrize("expected", SHAPES.values(), ids=list(SHAPES))
def test_folders_give_the_same_splits_and_labels_in_one_upload_and_in_several(expected):
    files = {f"{name}.png": mask(width) for width, name in enumerate(expected, 5)}
    result = read(files, "shape")
    assert dict(zip(result.named_items, places(result), strict=True)) == {
        f"{name}.png": place for name, place in expected.items()
    }
    for roots in permutations({path.partition("/")[0] for path in files}):
        dataset = Dataset()
        for root in roots:
            below = {p.partition("/")[2]: d for p, d in files.items() if p.startswith(f"{root}/")}
            assert dataset.upload(root, below)[1] == {}
        assert dataset.named_items() == sorted(expected.values()), roots


@pytest.mark.parametrize(
    ("picture", "annotation", "test", "train"),
    [
        ("{0}/input/1.jpg", "{0}/output/1.png", "test", "train"),
        ("{0}/Original/1.jpg", "{0}/Ground truth/1.png", "test", "train"),
        ("{0}/frames/1.jpg", "{0}/drawn/1.png", "test", "train"),
        ("horse_{0}/1.jpg", "horse_{0}/1_mask.png", "test", "train"),
        ("horse_{0}_images/1.jpg", "horse_{0}_masks/1.png", "test", "train"),
        ("images{0}/case_1_0000.jpg", "labels{0}/case_1.png", "Ts", "Tr"),
        ("DUTS-{0}/DUTS-{0}-Image/1.jpg", "DUTS-{0}/DUTS-{0}-Mask/1.png", "TE", "TR"),
        ("ADE/images/{0}/1.jpg", "ADE/annotations/{0}/1.png", "testing", "training"),
        ("stage1_{0}/{0}9f/images/{0}9f.jpg", "stage1_{0}/{0}9f/masks/7.png", "test", "train"),
    ],
)
def test_the_folders_of_a_pair_give_a_split_and_no_label(picture, annotation, test, train):
    files = {}
    for split, width in ((test, 5), (train, 6)):
        files |= {picture.format(split): PHOTO, annotation.format(split): mask(width)}
    result = read(files)
    found = zip(places(result), result.areas().values(), strict=True)
    assert sorted(found) == [("test -", [100]), ("train -", [120])]


def test_cities_that_lie_in_one_split_each_are_no_classes():
    files = {}
    for folder in ("train/aachen/aachen", "train/bonn/bonn", "val/ulm/ulm"):
        files[f"leftImg8bit/{folder}_01_leftImg8bit.jpg"] = PHOTO
        files[f"gtFine/{folder}_01_gtFine_instanceIds.png"] = mask()
    result = read(files)
    assert places(result) == ["train -", "train -", "val -"]
    assert any("give no labels" in note for note in result.notes)
    patterns = {
        "pictures": "leftImg8bit/{split}/{label}/{name}_leftImg8bit.jpg",
        "annotations": "gtFine/*/*/{name}_gtFine_instanceIds.png",
    }
    assert places(read(files, **patterns)) == ["train aachen", "train bonn", "val ulm"]


def test_lists_give_the_split_of_pictures_and_of_videos():
    files = {"ImageSets/2017/train.txt": b"bear\nboat\n", "ImageSets/2017/val.txt": b"cows\n"}
    for video in ("bear", "boat", "cows"):
        files |= {
            f"JPEGImages/480p/{video}/0.jpg": PHOTO,
            f"Annotations/480p/{video}/0.png": mask(),
        }
    assert places(read(files)) == ["train -", "train -", "val -"]
    lists = {"trainval.txt": b"a 1\nb 1\n", "val.txt": b"/home/me/b.png\n", "test.lst": b"c.png x"}
    shapes = {f"{name}.png": mask() for name in "abc"}
    assert places(read(shapes | lists, "shape")) == ["train -", "val -", "test -"]


PAIRS = {"images/a.jpg": PHOTO, "images/b.jpg": PHOTO}
PAIRS |= {"annotations/maps/a.png": mask(), "annotations/maps/b.png": mask()}


@pytest.mark.parametrize(
    "lists",
    [
        {"annotations/trainval.txt": b"a 1 1 1\n", "annotations/test.txt": b"b 2 2 1\n"},
        {"train.csv": b",image\n0,images/a.jpg\n", "test.csv": b'id;image\r\n0;"b.jpg"\r\n'},
    ],
    ids=["among the masks", "tables"],
)
def test_other_lists_give_splits(lists):
    assert places(read(PAIRS | lists)) == ["train -", "test -"]


def test_a_table_of_several_splits_is_no_list_and_its_refusal_says_where_to_use_it():
    result = read(PAIRS | {"train_val.csv": b"image,split\na.jpg,train\nb.jpg,val\n"})
    assert set(result.splits.values()) == {None}
    assert "From a CSV" in result.refusals["train_val.csv"]


@pytest.mark.parametrize("name", ["horses_{}", "{}_horses", "lvis_v1_{}", "coco{}", "{}/instances"])
def test_a_coco_files_name_gives_its_split(name):
    files = {f"{name.format(split)}.json": coco(f"{split[1]}.jpg") for split in ("Test", "Train")}
    assert places(read(files | {"e.jpg": PHOTO, "r.jpg": PHOTO})) == ["test horse", "train horse"]


def test_lvis_validates_on_pictures_in_cocos_training_folder():
    document = coco("http://images.cocodataset.org/train2017/1.jpg", key="coco_url")
    result = read({"lvis_v1_val.json": document, "train2017/1.jpg": PHOTO})
    assert places(result) == ["val horse"]
    assert result.notes == ["Its name says train, but another name decides that the split is val."]


def test_cocos_own_layout_has_one_offer_and_no_pattern_doubles_a_person():
    files = {}
    for split in ("train", "val"):
        person, other = (0, 0, 9, 0, 9, 9, 0, 9), (20, 0, 29, 0, 29, 9)
        captions = {"images": [], "annotations": [{"caption": "A person."}]}
        files |= {
            f"{split}2017/{split[0]}.jpg": PHOTO,
            f"annotations/instances_{split}2017.json": coco(
                f"{split[0]}.jpg", objects=[person, other]
            ),
            f"annotations/person_keypoints_{split}2017.json": coco(f"{split[0]}.jpg"),
            f"annotations/captions_{split}2017.json": json.dumps(captions).encode(),
        }
    (offer,) = read(files).offers
    assert offer["annotations"] == "annotations/instances_{split}2017.json"
    assert places(read(files, **offer)) == ["train horse horse", "val horse horse"]
    every = read(files, pictures="*/{name}.jpg", annotations="annotations/*.json")
    assert [len(targets) for targets in every.targets.values()] == [2, 2]


def test_a_picture_that_two_splits_list_is_refused():
    files = {"a.jpg": PHOTO, "h_train.json": coco("a.jpg"), "h_test.json": coco("a.jpg")}
    result = read(files, pictures="{name}.jpg", annotations="h_{split}.json")
    assert "different splits: test and train" in result.refusals["a.jpg"]


@pytest.mark.parametrize(
    ("names", "options", "expected"),
    [
        ("test/cat/1 train/dog/1", {"labels": "none"}, ["test -", "train -"]),
        ("test/cat/1 train/dog/1", {"splits": "none"}, ["- cat", "- dog"]),
        ("car/1 train/1", {"pictures": "{label}/{name}.png"}, ["- car", "- train"]),
        ("Bone-1 hot-dog-12", {"pictures": "{label}-{name}.png"}, ["- Bone", "- hot-dog"]),
        ("Bone01 bird12", {"pictures": "{label}{name}.png"}, ["- Bone", "- bird"]),
        ("test_a_1 train_b_1", {"pictures": "{split}_{name}.png"}, ["test -", "train -"]),
    ],
)
def test_options_and_patterns_settle_a_layout(names, options, expected):
    files = {f"{name}.png": mask() for name in names.split()}
    assert places(read(files, "shape", **options)) == expected


def test_the_pattern_of_the_annotations_gives_a_split_and_each_masks_label():
    files = {"a.jpg": PHOTO, "b.jpg": PHOTO, "val/Cat/b.png": mask()}
    files |= {"train/Cat/a.png": mask(5), "train/dog/a.png": mask(6)}
    result = read(files, pictures="{name}.jpg", annotations="{split}/{label}/{name}.png")
    assert places(result) == ["train Cat dog", "val Cat"]
    assert result.areas()["a.jpg"] == [100, 120]


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ("21_training 22_training", {}),
        ("cat/1 test_tube/1 test_tube/2", {}),
        ("train_test/1", {}),
        ("fold1/1 fold1/2", {"pictures": "{split}/{name}.png"}),
    ],
)
def test_what_looks_like_a_split_and_gives_none_is_noted_once(names, options):
    result = read({f"{name}.png": mask() for name in names.split()}, "shape", **options)
    assert set(result.splits.values()) == {None}
    assert ["{split}" in note for note in result.notes] == [True]


HORSES = {f"{name}.png": mask(width) for width, name in enumerate("abc", 5)}


def in_zip(folder, files):
    return "", {f"{folder}.zip": zipped({f"{folder}/{path}": data for path, data in files.items()})}


@pytest.mark.parametrize("name", ["horses_v2", "ponies"])
@pytest.mark.parametrize("zips", ["", "original", "copy", "original copy"])
def test_a_renamed_copy_adds_only_its_new_picture(name, zips):
    dataset, copy = Dataset(), HORSES | {"a.png": mask(20), "d.png": mask(21)}
    dataset.upload(*in_zip("horses", HORSES) if "original" in zips else ("horses", HORSES))
    (added,), refused = dataset.upload(*in_zip(name, copy) if "copy" in zips else (name, copy))
    (reason,) = refused.values()
    assert (added[-1], reason[-2:], dataset.named_items()) == ("d", "a.", ["- -"] * 4)
    assert "another picture under the name" in reason


def test_a_copy_of_a_class_is_that_class_and_one_shared_file_makes_no_copy():
    dataset = Dataset()
    dataset.upload("horses", HORSES)
    dataset.upload("cows", {"a.png": HORSES["a.png"], "x.png": mask(20), "y.png": mask(21)})
    dataset.upload("ponies", HORSES | {"d.png": mask(22)})
    assert dataset.named_items() == ["- cows"] * 2 + ["- horses"] * 4


def yolo(*lines, settings=""):
    text = "\n".join("0 " + " ".join(f"{x / 80} {y / 60}" for x, y in line) for line in lines)
    names = f"names: [ship]\n{settings}".encode()
    return read({"images/a.jpg": PHOTO, "labels/a.txt": text.encode(), "data.yaml": names})


def test_yolos_oriented_boxes_are_reported():
    level, turned = [(8, 8), (48, 8), (48, 28), (8, 28)], [(30, 8), (62, 32), (50, 48), (18, 24)]
    for result in (yolo(level, settings="task: obb"), yolo(level, turned)):
        assert (result.targets, "oriented boxes" in result.refusals["images/a.jpg"]) == ({}, True)
    assert "oriented boxes" in yolo(level).notes[0]
    for result in (yolo(turned, settings="task: segment"), yolo(turned, level[:3])):
        assert (result.areas()["images/a.jpg"][0], result.notes) == (800, [])


@pytest.mark.parametrize("masks", ["auto", "binary"])
def test_a_photograph_is_not_taken_for_a_skeletons_shape(masks):
    line = np.zeros((60, 80), bool)
    line[20, 12:38] = True
    files = {"a.jpg": PHOTO, "a_skeleton.png": png(line)}
    assert "like a photograph" in read(files, "skeleton", masks=masks).refusals["a.jpg"]
    files["a.jpg"] = saved(Image.open(io.BytesIO(mask(30))).convert("L"), "JPEG")
    assert read(files, "skeleton", masks=masks).areas() == {"a.jpg": [600]}


def test_a_missing_files_refusal_does_not_say_where_the_server_keeps_it():
    def opener():
        raise FileNotFoundError("bucket/files/3f/3f9c")

    with pytest.raises(InputError, match=r"^It cannot be read: it is missing\.$"):
        FileEntry("a.png", opener).read()
