"""Damaged files are read or refused. They never raise anything else."""

import base64
import io
import json
import os
from contextlib import suppress

import numpy as np
import pytest
import tifffile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.io import savemat

import midrib
from midrib.errors import InputError
from midrib.formats.files.rle import Rle
from midrib.formats.gt.folder import FolderContents
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.manifest import Manifest
from midrib.formats.gt.parts.mat import encode_mat
from midrib.formats.gt.writer import folder_files
from midrib.formats.items.item_files import FinalTarget, ItemDetails, build_item
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, star, written, zipped

_EXAMPLES = 30 * int(os.environ.get("MIDRIB_TEST_EXAMPLES", "4"))
fuzzing = settings(
    max_examples=_EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

SHAPE = star(5, 41)
SKELETON = midrib.skeletonize(SHAPE)
TRUTH = TargetTruth.of("star", SHAPE, SKELETON)
PHOTO = saved(photograph((41, 41)), "JPEG")
COCO = {
    "images": [{"id": 1, "file_name": "a.jpg", "width": 41, "height": 41}],
    "categories": [{"id": 1, "name": "cat"}],
    "annotations": [
        {"image_id": 1, "category_id": 1, "iscrowd": 0, "area": 9, "segmentation": segmentation}
        for segmentation in ([[3, 3, 30, 3, 20, 30]], Rle.of(SHAPE).model_dump())
    ],
}
LABELME = {
    "imagePath": "a.jpg",
    "imageWidth": 41,
    "imageHeight": 41,
    "shapes": [
        {"label": "cat", "shape_type": kind, "group_id": 1, "points": points, "mask": mask}
        for kind, points, mask in [
            ("polygon", [[3, 3], [30, 3], [20, 30]], None),
            ("circle", [[20, 20], [25, 20]], None),
            ("rectangle", [[3, 3], [9, 9]], None),
            ("mask", [[0, 0], [40, 40]], base64.b64encode(png(SHAPE)).decode()),
        ]
    ],
}
_ITEM = build_item(ItemDetails("a", (41, 41)), [FinalTarget("star", SHAPE, SKELETON)])
GT = dict(folder_files([_ITEM], Manifest.new("automatic", {}, FolderContents())))

ODD_VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1, 2**31, 10**30, 1e300, -1e300, "", "\ud800", "../x"])
    | st.floats()
    | st.integers(-50, 50)
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


def with_odd_value(draw, node):
    if not isinstance(node, dict | list) or not node or draw(st.integers(0, 5)) == 5:
        return draw(ODD_VALUES)
    copy = node.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    if draw(st.integers(0, 9)) == 9:
        del copy[key]
    else:
        copy[key] = with_odd_value(draw, copy[key])
    return copy


def with_damage(draw, data):
    start, length = draw(st.integers(0, len(data) - 1)), draw(st.sampled_from([0, 1, 4, 10**6]))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + length :]


def is_accounted_for(result):
    return bool(result.targets or result.refusals)


@pytest.mark.parametrize(
    ("path", "document", "others", "source"),
    [
        ("instances.json", COCO, {"a.jpg": PHOTO}, "image_and_shape"),
        ("a.json", LABELME, {"a.jpg": PHOTO}, "image_and_shape"),
        ("graph/a.json", json.loads(GT["graph/a.json"]), GT, "skeleton"),
        ("manifest.json", json.loads(GT["manifest.json"]), GT, "skeleton"),
    ],
    ids=["coco", "labelme", "graph", "manifest"],
)
@fuzzing
@given(st.data())
def test_documents_with_odd_values(path, document, others, source, data):
    changed = json.dumps(with_odd_value(data.draw, document)).encode()
    assert is_accounted_for(read(others | {path: changed}, source))


@pytest.mark.parametrize(
    ("name", "content", "source"),
    [
        ("a.png", png(SHAPE), "shape"),
        ("a.zip", zipped({"a.png": png(SHAPE), "b/b.png": png(SHAPE)}), "shape"),
        ("a.mat", encode_mat(TRUTH), "skeleton"),
        (
            "a.tif",
            written(tifffile.imwrite, np.stack([SHAPE * 1.0] * 2), compression="zlib"),
            "shape",
        ),
        ("a.npz", written(np.savez_compressed, a=SHAPE), "shape"),
    ],
    ids=["png", "zip", "mat", "tiff", "npz"],
)
@fuzzing
@given(st.data())
def test_files_with_damaged_bytes(name, content, source, data):
    assert is_accounted_for(read({name: with_damage(data.draw, content)}, source))


_XML = b"""<annotations><image name="a.jpg" width="41" height="41"><polygon points="3,3;30,3;9,9"/>
<mask rle="1, 3" left="2" top="2" width="2" height="2"/><ellipse rx="3" ry="5"/>
</image></annotations>"""
_RSML = b"""<rsml><metadata><unit>mm</unit><resolution>2</resolution></metadata><scene><plant><root>
<geometry><polyline><point x="3" y="3"/><point x="9" y="30"/></polyline></geometry><functions>
<function name="diameter" domain="length"><sample position="2" value="3"/></function></functions>
</root></plant></scene></rsml>"""
_TEXTS = [
    {"a.xml": _XML},
    {"a.rsml": _RSML},
    {"a.swc": b"# pixel_size 0.5 mm\n1 1 3 3 0 2 -1\n2 3 9 9 0 1 1\n3 3 3 9 0 1 1"},
    {"a.txt": b"0 .1 .1 .9 .1 .5 .9", "data.yaml": b"names: {0: cat}"},
    {"labelmap.txt": b"cat:255,255,255::", "a_mask.png": png(SHAPE)},
    {"_classes.csv": b'Pixel Value,Class\n255,"cat"', "a_mask.png": png(SHAPE)},
]


@fuzzing
@given(st.sampled_from(_TEXTS), st.data())
def test_annotations_with_damaged_text(files, data):
    name = data.draw(st.sampled_from(sorted(files)))
    assert is_accounted_for(
        read(files | {"a.jpg": PHOTO, name: with_damage(data.draw, files[name])})
    )


@fuzzing
@given(
    arrays(
        st.sampled_from(["u1", "u2", "i8", "f4"]), array_shapes(min_dims=2, max_dims=3, max_side=5)
    ),
    st.sampled_from([1, 4]),
    st.sampled_from(["shape", "object", "image_and_shape", "skeleton"]),
    st.sampled_from(["auto", "binary", "labels"]),
)
def test_arrays_of_any_values(array, scale, source, masks):
    data = written(np.save, array.repeat(scale, 0).repeat(scale, 1))
    other = "skeletons/a.npy" if source == "skeleton" else "masks/a.npy"
    assert is_accounted_for(read({"images/a.npy": data, other: data}, source, masks=masks))


_ODD_SHAPES = [SHAPE[:9], SHAPE * np.nan, np.dstack([SHAPE] * 3), np.zeros_like(SHAPE)]
ARRAYS = st.sampled_from([SHAPE, SKELETON.mask, *_ODD_SHAPES, np.zeros((0, 0)), "text", {"a": 1}])


@fuzzing
@given(st.lists(ARRAYS, min_size=1, max_size=4), st.permutations(["sym", "segmentation", "edge"]))
def test_mat_files_with_odd_variables(values, names):
    cell = np.empty((1, len(values)), object)
    for index, array in enumerate(values):
        cell[0, index] = array
    for variables in ({"mysaving_mat": cell}, dict(zip(names, values, strict=False))):
        savemat(buffer := io.BytesIO(), variables)
        assert is_accounted_for(read({"a.mat": buffer.getvalue()}, "skeleton"))


@fuzzing
@given(st.text(st.characters(min_codepoint=40, max_codepoint=120), max_size=12))
def test_run_lengths(counts):
    with suppress(InputError):
        assert Rle(size=(3, 4), counts=counts).decode().shape == (3, 4)
