import io

import numpy as np
import pytest
from scipy import ndimage
from scipy.io import loadmat, savemat

import midrib
from midrib.formats.gt.graph import TargetTruth
from midrib.formats.gt.parts.mat import encode_mat
from midrib.skeleton.axis.from_skeleton import axis_of_skeleton
from midrib.skeleton.pruned_skeleton import Skeleton
from tests.support.geometry import rules
from tests.support.reading import read
from tests.support.shapes import blobs, png, star, strokes

SHAPE = star()
SKELETON = midrib.skeletonize(SHAPE).mask


def mat(**variables):
    buffer = io.BytesIO()
    savemat(buffer, variables)
    return buffer.getvalue()


def whole(shape, skeleton):
    axis = axis_of_skeleton(shape, skeleton)
    return Skeleton(axis, range(axis.tip_count))


def written(shape, skeleton):
    return encode_mat(TargetTruth.of("", shape, whole(shape, skeleton)))


def cells(data):
    shape, (inner,), skeleton = loadmat(io.BytesIO(data), mat_dtype=True)["mysaving_mat"][0]
    return shape, inner[0], inner[1], skeleton


def with_one_for_the_object():
    cell = loadmat(io.BytesIO(written(SHAPE, SKELETON)), mat_dtype=True)["mysaving_mat"]
    cell[0, 0] = SHAPE
    return mat(mysaving_mat=cell)


@pytest.mark.parametrize(
    "files",
    [
        {"a.mat": written(SHAPE, SKELETON)},
        {"a.mat": with_one_for_the_object()},
        {"a.mat": mat(sym=SKELETON * 3.0, segmentation=SHAPE)},
        {"a.mat": mat(symmetry=SKELETON, edge=SHAPE & ~ndimage.binary_erosion(SHAPE))},
        {"gt/a.mat": mat(gt=SKELETON), "shapes/a.png": png(SHAPE)},
        {"skeletons/a.png": png(SKELETON), "shapes/a.png": png(SHAPE)},
        {"x/a.png": png(~SKELETON), "y/a.png": png(~SHAPE)},
    ],
)
def test_each_layout_gives_the_shape_and_the_skeleton(files):
    ((target,),) = read(files, "skeleton").targets.values()
    assert np.array_equal(target.shape, SHAPE)
    assert np.array_equal(target.skeleton, SKELETON)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (mat(gt=SKELETON), "no shape"),
        (mat(other=1), "none of the variables"),
        (mat(sym=SKELETON, segmentation=SHAPE[1:]), "differ in size"),
        (mat(sym=SKELETON, segmentation=np.dstack([SHAPE] * 2)), "2-D arrays"),
        (mat(mysaving_mat=SHAPE), "cell of three"),
        (mat(gt=SKELETON)[:300], "damaged"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(400), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(data, words):
    assert words in read({"a.mat": data}, "skeleton").refusals["a.mat"]


def test_there_is_no_path_between_components_nor_any_over_200_endpoints():
    two = strokes((5, 5, 30, 5), (5, 20, 30, 20), width=1)
    paths = cells(written(two, two))[2]
    assert [row[2].shape for row in paths[:3]] == [(0, 2), (26, 2), (0, 2)]
    many = np.zeros((202, 5), bool)
    many[::2] = True
    _, endpoints, paths, _ = cells(written(many, many))
    assert (endpoints.shape, paths.size) == ((202, 2), 0)


@pytest.mark.parametrize("seed", range(5))
def test_an_imported_skeleton_is_thinned_and_may_leave_its_shape(seed):
    shape = blobs(seed)
    skeleton = midrib.skeletonize(shape).mask
    assert np.array_equal(whole(shape, skeleton).mask, skeleton)
    stray = whole(shape, ndimage.binary_dilation(midrib.skeletonize(blobs(seed + 9)).mask))
    assert "is over one pixel wide" not in rules.broken_rules(shape, stray.mask)
    error = rules.reconstruction_error(shape, stray.mask)
    assert stray.reconstruction_error == pytest.approx(error)


@pytest.mark.parametrize("bird", ["bird02", "bird04"])
def test_a_written_file_has_the_conventions_of_the_authors_own(real_data, bird):
    def theirs(part):
        variables = loadmat(real_data / f"yang-birds/{bird}-{part}.mat", mat_dtype=True)
        return next(value for name, value in variables.items() if not name.startswith("__"))

    skeleton = theirs("skeleton") > 0
    shape = ndimage.binary_fill_holes(theirs("contour") > 0)
    data = written(shape, skeleton)
    stored_shape, endpoints, paths, stored = cells(data)
    assert (stored_shape.dtype, endpoints.dtype, stored.dtype) == (bool, float, float)
    assert np.array_equal(endpoints, theirs("endpoints"))
    assert paths.shape == theirs("pathes").shape
    for (start, end, path), expected in zip(paths, theirs("pathes"), strict=True):
        assert np.array_equal([start, end], [expected[0], expected[1]])
        assert np.array_equal(path[[0, -1]], np.vstack([start, end]))
        assert (np.abs(np.diff(path, axis=0)).max(axis=1) == 1).all()
        assert stored[tuple(path.astype(int).T - 1)].all()
        assert abs(len(path) - len(expected[2])) <= 0.05 * len(path) + 2

    ((target,),) = read({"bird.mat": data}, "skeleton").targets.values()
    assert np.array_equal(target.shape, shape)
    assert np.array_equal(target.skeleton, stored > 0)
    assert written(target.shape, target.skeleton) == data
