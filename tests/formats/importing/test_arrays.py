"""Arrays and stacks, as scientists save them."""

import io

import h5py
import numpy as np
import pytest
import tifffile
from imagecodecs import png_encode
from PIL import Image
from scipy import ndimage, sparse
from scipy.io import savemat

from midrib.formats.importing.pixels.pages import pages_of
from tests.support.reading import read
from tests.support.shapes import photograph, png, saved, written

A, B = np.zeros((2, 60, 80), bool)
A[10:20, 5:45], B[30:50, 50:60] = True, True  # 400 and 200 pixels
LABELS = A + 2 * B
PHOTO = saved(photograph(), "JPEG")


def tiff(array, **options):
    return written(tifffile.imwrite, array, **options)


def mat73(fill):
    """MATLAB's v7.3 is HDF5 after a header, with each array's axes reversed."""
    with h5py.File(buffer := io.BytesIO(), "w", userblock_size=512) as file:
        fill(file)
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + buffer.getvalue()[128:]


def in_a_cell(file):
    inner = file.create_dataset("#refs#/a", data=LABELS.T, compression="gzip")
    file.create_dataset("masks", data=[[inner.ref]], dtype=h5py.ref_dtype)


def as_sparse(file):
    matrix, group = sparse.csc_array(LABELS), file.create_group("L")
    group.attrs["MATLAB_sparse"] = 60
    group.update(data=matrix.data, ir=matrix.indices, jc=matrix.indptr)


FORMS = {
    **{kind: tiff(LABELS.astype(kind)) for kind in ("i1", "u4", "i8", "u8", "f2", "f4", "f8")},
    "12-bit": tiff(LABELS.astype("u2") * 2000, bitspersample=12),
    "12-bit, big-endian": tiff(LABELS.astype("u2") * 2000, bitspersample=12, byteorder=">"),
    "LZW float": tiff(LABELS / 255, compression="lzw"),
    "BigTIFF": tiff(LABELS.astype("u1"), bigtiff=True, tile=(16, 16), compression="zstd"),
    "white is zero": tiff(LABELS.astype("u1"), photometric="miniswhite"),
    "white is zero, 16-bit": tiff(LABELS.astype("u2"), photometric="miniswhite"),
    "16-bit RGB": tiff(np.dstack([LABELS.astype("u2")] * 3), photometric="rgb"),
    "16-bit RGB PNG": png_encode(np.dstack([LABELS.astype("u2")] * 3)),
    "16-bit colours": png_encode(np.dstack([256 * (A | B), LABELS, 0 * A]).astype("u2")),
    "ignored rim": tiff(LABELS - np.roll(B, -30, 1) * 100),
    "huge ids": tiff(LABELS * 2**40),
    "NaN outside": tiff(np.where(LABELS, LABELS, np.nan)),
    "PGM": b"P2 80 60 2\n" + " ".join(map(str, LABELS.flat)).encode(),
    "16-bit PGM": saved(Image.fromarray(LABELS.astype("u2") * 300), "PPM"),
    "npy": written(np.save, np.asfortranarray(LABELS).astype(">i4")[..., None]),
    "npz": written(np.savez_compressed, mask=LABELS, spacing=[0.5, 0.5]),
    "sparse npz": written(sparse.save_npz, sparse.csr_array(LABELS)),
    "mat": written(savemat, {"L": LABELS, "scale": 2.0, "note": "text"}, do_compression=True),
    "mat called gt": written(savemat, {"gt": LABELS}),
    "mat v4": written(savemat, {"L": LABELS * 1.0}, format="4"),
    "sparse mat": written(savemat, {"L": sparse.csc_array(LABELS * 1.0)}),
    "struct": written(savemat, {"truth": {"by": "me", "inner": {"L": LABELS}}}),
    "v7.3": mat73(lambda file: file.update({"truth/L": LABELS.T, "truth/n": [[2.0]]})),
    "v7.3 cell": mat73(in_a_cell),
    "v7.3 sparse": mat73(as_sparse),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_array_gives_the_same_targets(form):
    name = "a.mat" if FORMS[form][:6] == b"MATLAB" or "mat" in form else "a.npy"
    expected = [A.tolist(), B.tolist()]
    assert read({name: FORMS[form]}, "shape").shapes() == expected
    assert read({name: FORMS[form], "a.jpg": PHOTO}).shapes() == expected


def frames(kind):
    first, second = (Image.fromarray(mask * np.uint8(255)) for mask in (A, B))
    return saved(first, kind, save_all=True, append_images=[second])


STACKS = {
    "tiff": frames("TIFF"),
    "gif": frames("GIF"),
    "apng": frames("PNG"),
    "imagej": tiff(np.stack([A, B]).astype("u2"), imagej=True, metadata={"axes": "ZYX"}),
    "imagej, truncated": tiff(
        np.stack([A, B]).astype("u1"), imagej=True, truncate=True, metadata={"axes": "TYX"}
    ),
    "npy": written(np.save, np.stack([A, B])[:, None]),
    "mat": written(savemat, {"stack": np.dstack([A, B])}),
}


@pytest.mark.parametrize("form", STACKS)
def test_a_page_is_an_item_or_else_a_target_of_the_one_photograph(form):
    pages = {"a_page1.tif": [400], "a_page2.tif": [200]}
    assert read({"a.tif": STACKS[form]}, "shape").areas() == pages
    photographs = tiff(np.stack([np.asarray(photograph())] * 2), photometric="rgb")
    assert read({"a.tif": photographs, "a_mask.tif": STACKS[form]}).areas() == pages
    assert read({"a.jpg": PHOTO, "a_mask.tif": STACKS[form]}).areas() == {"a.jpg": [400, 200]}


def test_a_stack_with_fewer_masks_than_pages_says_so():
    photographs = tiff(np.stack([np.asarray(photograph())] * 3), photometric="rgb")
    one = read({"a.tif": photographs, "a_mask.png": png(A)})
    assert (one.areas(), "maximum projection" in one.notes[0]) == ({"a.tif": [400]}, True)
    two = read({"a.tif": photographs, "a_mask.tif": STACKS["tiff"]})
    assert "pages: 3 and 2" in two.refusals["a.tif"]


@pytest.mark.parametrize("count", [3, 4, 100])
def test_any_number_of_masks_is_a_stack_and_never_colours(count):
    masks = np.array([np.roll(A, 3 * page % 40, 0) for page in range(count)])
    forms = [
        written(np.save, masks),
        written(savemat, {"stack": np.moveaxis(masks, 0, -1)}),
        tiff(
            masks * np.uint8(255),
            **({"photometric": "rgb", "planarconfig": "separate"} if count < 5 else {}),
        ),
    ]
    for data in forms:
        found = read({"a.npy": data}, "shape").targets.values()
        assert np.array_equal([targets[0].shape for targets in found], masks)


def test_a_thumbnail_is_no_page_and_an_empty_page_costs_only_itself():
    with tifffile.TiffWriter(buffer := io.BytesIO()) as file:
        file.write(A[::4, ::4].astype("u1"), subfiletype=1)
        file.write(A.astype("u1"))
    assert read({"a.tif": buffer.getvalue()}, "shape").areas() == {"a.tif": [400]}
    result = read({"a.npy": written(np.save, np.stack([A & B, B]))}, "shape")
    assert (list(result.targets), list(result.refusals)) == (["a_page2.npy"], ["a_page1.npy"])


@pytest.mark.parametrize("scale", [16, 1 / 255])
def test_a_deep_photograph_looks_as_it_would_in_8_bits(scale):
    colours = np.asarray(photograph())
    deep = tiff(colours.astype("u2") * scale, photometric="rgb")
    with_mask = read({"a.tif": deep, "a_mask.png": png(A)})
    assert with_mask.areas() == {"a.tif": [400]}
    (page,) = pages_of(deep)
    assert np.array_equal(Image.open(io.BytesIO(page())), colours)


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (written(savemat, {"truth": {"region": A, "edge": B}}), ["truth.region", "truth.edge"]),
        (written(np.savez, region=A, edge=B), ["region", "edge"]),
    ],
    ids=["struct", "npz"],
)
def test_one_of_several_arrays_has_to_be_named(data, names):
    assert read({"a.mat": data}, "shape").offers == [{"variable": name} for name in names]
    assert read({"a.mat": data}, "shape", variable="edge").shapes() == [B.tolist()]
    assert "no array 'other'" in read({"a.mat": data}, "shape", variable="other").refusals["a.mat"]


class Trap:
    def __reduce__(self):
        return pytest.fail, ("It was unpickled.",)


def header(shape):
    fields = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, fields)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (written(np.save, Trap()), "pickled"),
        (written(np.savez, masks=Trap()), "pickled"),
        (header((10**5, 10**5)), "limit of 2 GB"),
        (header((9, 9)), "damaged"),
        (written(np.save, np.ones(9)), "no 2-D array"),
        (written(np.save, np.ones((2, 5, 6, 7))), "2 x 5 x 6 x 7"),
        (written(savemat, {"L": sparse.csc_array((10**4, 10**4))}), "64 megapixels"),
        (mat73(lambda file: file.create_dataset("L", (10**5, 10**5), "u1")), "limit of 2 GB"),
        (mat73(lambda f: f.create_dataset("L", (4, 4), "u1", external=[("x", 0, 16)])), "outside"),
        (tiff(LABELS)[:900], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_array_that_cannot_be_used_says_why(data, words):
    assert words in read({"a.npy": data}, "shape").refusals["a.npy"]


def test_logits_are_asked_about_and_faint_probabilities_are_no_target():
    logits = ndimage.distance_transform_edt(A) - ndimage.distance_transform_edt(~A) * 0.7
    files = {"a.npy": written(np.save, logits)}
    assert read(files, "shape").offers == [{"masks": "binary"}]
    assert read(files, "shape", masks="binary").shapes() == [A.tolist()]
    faint = read({"a.jpg": PHOTO, "a_mask.npy": written(np.save, 0.03 / (1 + np.exp(-logits)))})
    assert (faint.shapes(), "reaches 0.5" in faint.notes[0]) == ([], True)
