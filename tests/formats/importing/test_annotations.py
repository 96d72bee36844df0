"""COCO and LabelMe files."""

import base64
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools.coco import COCO

from midrib.formats.files.rle import Rle
from tests.support.reading import read
from tests.support.shapes import files_in, photograph, saved

PHOTO = saved(photograph(), "JPEG")
BLOCK = np.zeros((60, 80), bool)
BLOCK[10:20, 30:50] = True
POLYGON = [[30, 10, 50, 10, 50, 20, 30, 20]]


def coco(*annotations, encoding="utf-8", more_images=(), **image):
    document = {
        "images": [
            {"id": 1, "file_name": "a.jpg", "width": 80, "height": 60} | image,
            *more_images,
        ],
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
        POLYGON[0],
        [POLYGON],
        [np.reshape(POLYGON, (4, 2)).tolist()],
        np.reshape(POLYGON, (4, 2)).tolist(),
        [[str(value) for value in POLYGON[0]], []],
        [Rle.of(BLOCK & (np.arange(80) < 40)).model_dump(), [40, 10, 50, 10, 50, 20, 40, 20]],
    ],
)
def test_each_form_of_segmentation_gives_the_same_shape(segmentation):
    result = read(coco({"segmentation": segmentation}))
    assert (result.shapes(), result.splits) == ([BLOCK.tolist()], {"images/a.jpg": "train"})


@pytest.mark.parametrize(
    "form",
    [
        {"encoding": "utf-8-sig"},
        {"encoding": "utf-16"},
        {"file_name": "C:\\Data\\A.JPG"},
        {"file_name": "https://example.org/%61.jpg?size=2.5"},
        {"file_name": "&#97;.jpg"},
        {"width": 0, "height": None},
    ],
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
    assert read(files).notes == ["A crowd of cat is left out. --crowds keeps it."]
    assert len(read(files, crowds=True).shapes()) == 3
    assert read(files, categories="\u00c2ne").labels() == {"images/a.jpg": ["\u00e2ne"]}
    assert read(files, min_area=200).labels() == {"images/a.jpg": ["cat"]}
    assert read(files, min_area=201).targets == {}
    assert "no category 'dog'" in str(read(files, categories="dog").refusals)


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
        (coco({"segmentation": POLYGON}, more_images=[{"id": "1", "file_name": "b"}]), "its id, 1"),
        (coco({"segmentation": POLYGON}, more_images=[{"id": 2, "file_name": "a.jpg"}]), "twice"),
        (coco({"segmentation": POLYGON}) | {"other/a.jpg": PHOTO}, "could mean images/a.jpg or"),
        ({"a.jpg": PHOTO, "b.jpg": PHOTO, "b.json": labelme({})}, "Its imagePath is a.jpg"),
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
        {"label": "__ignore__"},
        {"group_id": 0},
        corner | {"group_id": 0},
        {},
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


def test_cvats_brush_is_no_crowd_and_an_orphan_is_named():
    brush = {"segmentation": Rle.of(BLOCK).model_dump(), "iscrowd": 1, "attributes": {}}
    result = read(coco(brush, {"segmentation": POLYGON, "image_id": 77, "category_id": None}))
    assert result.shapes() == [BLOCK.tolist()]
    assert "(77)" in result.notes[0]


@pytest.mark.parametrize("void", ["_background_", "__ignore__"])
def test_labelmes_void_rubs_out_only_what_was_drawn_before_it(void):
    hole = {"label": void, "points": [[35, 12], [39, 15]]}
    files = {"a.jpg": PHOTO, "a.json": labelme({}, hole, {"label": "dog"})}
    assert read(files).areas() == {"a.jpg": [180, 200]}


@pytest.mark.parametrize("kind", ["rotation", "oriented_rectangle", "rectangle", " POLYGON"])
def test_a_turned_box_keeps_its_corners(kind):
    box = {"shape_type": kind, "points": [[30, 8], [62, 32], [50, 48], [18, 24]]}
    (shape,) = read({"a.jpg": PHOTO, "a.json": labelme(box)}).shapes()
    assert np.sum(shape) == pytest.approx(40 * 20, rel=0.06)


def test_a_labelme_file_that_was_renamed_with_its_picture_says_so():
    result = read({"b.jpg": PHOTO, "b.json": labelme({})})
    assert result.shapes() == [BLOCK.tolist()]
    assert result.notes == ["Its imagePath is a.jpg, but it is read with b.jpg."]


YOLO = "1 0.375 0.16667 0.625 0.16667 0.625 0.33333 0.375 0.33333"


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ({"data.yaml": b"names:\n  0: dog\n  1: no\n"}, "no"),
        ({"data.yaml": "nc: 2\nnames: ['dog', '\u00e2ne']".encode("utf-16")}, "\u00e2ne"),
        ({"labels/train/classes.txt": b"dog\r\ncat\r\n"}, "cat"),
        ({}, "1"),
    ],
)
def test_yolo_gives_polygons_with_their_names_and_splits(names, label):
    files = {f"images/{name}.jpg": PHOTO for name in ("train/a", "val/a")} | names
    lines = f"\ufeff{YOLO} 0.93\r\n\r\n0 0.5 0.5 0.1 0.1\r\n"
    result = read(files | {"labels/train/a.txt": lines.encode(), "labels/val/a.txt": b""})
    assert result.labels() == {"images/train/a.jpg": [label], "images/val/a.jpg": []}
    assert np.array_equal(result.targets["images/train/a.jpg"][0].shape, BLOCK)
    assert result.notes == ["Boxes, which hold no shape, are left out: 1."]


@pytest.mark.parametrize(
    ("others", "words"),
    [
        ({"a.txt": b"0 0.5 0.5 0.1 0.1"}, "only YOLO's boxes"),
        ({"a.txt": b"0 30 10 50 10 50 20"}, "from 0 to 1"),
        ({"a.txt": YOLO.replace(".", ",").encode()}, "line 1 is not numbers"),
        ({"b.txt": YOLO.encode()}, "no picture of its name"),
        ({"a.txt": YOLO.encode(), "d.yaml": b"names: [a]\nkpt_shape: [2, 2]"}, "keypoints"),
        ({"a.xml": b"<annotations><image name='a.jpg'><box/></image></annotations>"}, "no polygon"),
        ({"a.xml": b"<annotations><track/></annotations>"}, "CVAT for images"),
        ({"a.xml": b"<annotations>"}, "not valid XML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_text_file_that_holds_no_shape_says_why(others, words):
    result = read({"a.jpg": PHOTO} | others)
    assert result.targets == {}
    assert words in " ".join(result.refusals.values())


def test_cvats_xml_gives_polygons_brush_masks_and_ellipses():
    xml = """<annotations><image name="a &amp; b.jpg" subset="Validation" width="80" height="60">
        <polygon label="background" z_order="1" points="35,12;40,12;40,16;35,16"/>
        <polygon label="cat" points="30.0,10;50,10;50,20;30,20"/>
        <mask label="dog" group_id="1" rle="1, 3, 2" left="5" top="40" width="3" height="2"/>
        <polygon label="dog" group_id="1" points="0,0;2,0;2,2;0,2"/>
        <ellipse label="egg" cx="60" cy="40" rx="15" ry="5" rotation="90"/>
        <box label="cow"/>
    </image></annotations>"""
    result = read({"images/a & b.jpg": PHOTO, "annotations.xml": xml.encode()})
    cat, dog, egg = result.targets["images/a & b.jpg"]
    assert [(cat.label, cat.shape.sum()), (dog.label, dog.shape.sum())] == [
        ("cat", 180),
        ("dog", 7),
    ]
    assert dog.shape[40:42, 5:8].tolist() == [[0, 1, 1], [1, 0, 0]]
    assert np.ptp(np.argwhere(egg.shape), axis=0).tolist() == [29, 9]
    assert result.splits == {"images/a & b.jpg": "val"}
    assert result.notes == ["The box 'cow' holds no shape, and is left out."]
