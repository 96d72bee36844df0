"""COCO and LabelMe files."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools.coco import COCO

from midrib.formats.rle import Rle
from tests.support.reading import read
from tests.support.shapes import files_in, photograph, saved

PHOTO = saved(photograph(), "JPEG")
BLOCK = np.zeros((60, 80), bool)
BLOCK[10:20, 30:50] = True
POLYGON = [[30, 10, 50, 10, 50, 20, 30, 20]]


def coco(*annotations, encoding="utf-8", file_name="a.jpg"):
    document = {
        "images": [{"id": 1, "file_name": file_name, "width": 80, "height": 60}],
        "categories": [{"id": 1, "name": "cat"}, {"id": 2, "name": "\u00e2ne"}],
        "annotations": [{"image_id": 1, "category_id": 1} | given for given in annotations],
    }
    data = json.dumps(document, ensure_ascii=False).encode(encoding)
    return {"images/a.jpg": PHOTO, "annotations/instances_train.json": data}


def labelme(*shapes, **fields):
    given = [
        {"label": "cat", "points": [[30, 10], [49, 19]], "shape_type": "rectangle"} | s
        for s in shapes
    ]
    return json.dumps({"shapes": given, "imagePath": "a.jpg"} | fields).encode()


@settings(derandomize=True, deadline=None)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=70)))
def test_rle_reads_what_pycocotools_writes(mask):
    assert np.array_equal(Rle.of(mask).decode(), mask)


@pytest.mark.parametrize(
    "segmentation",
    [
        POLYGON,
        Rle.of(BLOCK).model_dump(),
        {"size": [60, 80], "counts": [1810, *[10, 50] * 19, 10, 1840]},
    ],
)
def test_each_form_of_segmentation_gives_the_same_shape(segmentation):
    result = read(coco({"segmentation": segmentation}))
    assert (result.shapes(), result.splits) == ([BLOCK.tolist()], {"images/a.jpg": "train"})


@pytest.mark.parametrize(
    "form", [{"encoding": "utf-8-sig"}, {"encoding": "utf-16"}, {"file_name": "C:\\Data\\A.JPG"}]
)
def test_a_file_from_another_machine_reads_the_same(form):
    files = coco({"segmentation": POLYGON, "category_id": 2}, **form)
    assert read(files).labels() == {"images/a.jpg": ["\u00e2ne"]}


def test_crowds_are_reported_and_the_filter_keeps_what_it_names():
    files = coco(
        {"segmentation": POLYGON},
        {"segmentation": [[0, 0, 5, 0, 5, 5]], "category_id": 2},
        {"segmentation": POLYGON, "iscrowd": 1},
    )
    assert read(files).notes == ["A crowd of cat is left out."]
    assert read(files, categories=["\u00c2ne"]).labels() == {"images/a.jpg": ["\u00e2ne"]}
    assert read(files, min_area=200).labels() == {"images/a.jpg": ["cat"]}
    assert read(files, min_area=201).targets == {}
    assert "no category 'dog'" in str(read(files, categories=["dog"]).refusals)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (coco({"segmentation": {"size": [60, 80], "counts": [5]}}), "do not add up"),
        (coco({"segmentation": {"size": [60, 80], "counts": "~~~~~~~~~~~~"}}), "do not add up"),
        (coco({"segmentation": {"size": [10**5, 10**5], "counts": [10**10]}}), "64 megapixels"),
        (coco({"segmentation": [[0, 0, 1e12, 0, 5, 5]]}), "far outside"),
        (coco({"segmentation": [["a"]]}), "neither RLE nor"),
        (coco({"bbox": [0, 0, 5, 5]}), "no segmentations"),
        (coco({"segmentation": POLYGON}, file_name="b.jpg"), "no one picture of that name"),
        (coco({"segmentation": POLYGON}, encoding="cp1252"), "Save it as UTF-8"),
        (coco(*[{"segmentation": POLYGON}] * 1001), "limit of 1,000"),
        ({"a.json": b"[" * 10**5}, "not valid JSON"),
        ({"a.json": b"[]"}, "neither a COCO"),
        ({"a.json": labelme({})}, "is not in the upload"),
        ({"a.jpg": PHOTO, "a.json": labelme({"points": [[1]]})}, "shapes.0.points.0.1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_annotation_is_refused_with_its_cause(files, words):
    result = read(files)
    assert result.targets == {}
    assert words in " ".join(result.refusals.values())


def test_a_labelme_group_is_one_target_and_lines_are_reported():
    corner = {"points": [[0, 0], [4, 4]]}
    shapes = [
        {"group_id": 0},
        corner | {"group_id": 0},
        {},
        {"label": "__ignore__"},
        {"shape_type": "line"},
    ]
    result = read({"img/a.jpg": PHOTO, "json/a.json": labelme(*shapes, imagePath="..\\img\\a.jpg")})
    assert [np.sum(shape) for shape in result.shapes()] == [225, 200]
    assert result.notes == ["The line 'cat' has no area, and is left out."]


def test_a_label_is_one_line_in_one_form():
    labels = ["\u00e2ne gris", " a\u0302ne\tgris\x00"]
    shapes = labelme(*({"label": label, "group_id": 1} for label in labels))
    assert read({"a.jpg": PHOTO, "a.json": shapes}).labels() == {"a.jpg": labels[:1]}


def test_a_labelme_file_can_embed_its_picture():
    embedded = labelme({}, imageData=base64.b64encode(PHOTO).decode())
    assert read({"a.json": embedded}).shapes() == [BLOCK.tolist()]


@pytest.mark.parametrize(
    ("folder", "file"),
    [
        ("coco", "annotations/instances_val2017.json"),
        ("labelme/instance_segmentation/data_dataset_coco", "annotations.json"),
    ],
)
def test_real_coco_masks_equal_those_of_pycocotools(real_data, folder, file):
    theirs, ours = COCO(real_data / folder / file), read(files_in(real_data / folder)).targets
    for image in theirs.imgs.values():
        (path,) = (path for path in ours if path.endswith(image["file_name"]))
        masks = [theirs.annToMask(a) for a in theirs.imgToAnns[image["id"]] if not a["iscrowd"]]
        assert np.array_equal([target.shape for target in ours[path]], masks)
